// Small dense problems on well-scaled columns. Fits of the user's own columns go to the engine.
#pragma once

#include "runtime/executor.h"
#include "runtime/matrix.h"

namespace lmvet::patterns {

// a'b
Matrix cross(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b);

// a'a, for little more than half the work.
Matrix cross_self(const Eigen::Ref<const Matrix>& a, const Executor& executor);

// A Cholesky factor that skips each column whose pivot is no more than its `least` value, so that
// any leading set of columns has its own factor within it.
class Cholesky {
 public:
  Cholesky(Matrix gram, const Vector& least, const Executor& executor = Executor());

  bool kept(Index column) const { return upper_(column, column) > 0; }
  Index rank() const { return (upper_.diagonal().array() > 0).count(); }
  const Matrix& upper() const { return upper_; }

  // With gram = U'U, these solve U'x = values and Ux = values. Skipped columns get 0.
  Vector forward(Vector values) const;
  Vector backward(Vector values) const;

 private:
  Matrix upper_;
};

// A weighted fit on columns that are near orthonormal without the weights.
struct Reweighted {
  Reweighted(const Matrix& basis, const Vector& response, const Vector& weights,
             const Executor& executor);

  Vector residuals;  // unweighted
  Vector reach;      // variance of each fitted value; times the weight it is the leverage
  double log_determinant = 0;
};

}  // namespace lmvet::patterns
