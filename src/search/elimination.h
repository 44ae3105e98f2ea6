// Householder QR that takes columns one at a time and can stop part way, so that a search can ask
// what the remaining columns would add.
#pragma once

#include "runtime/matrix.h"

namespace lmvet {

class Elimination {
 public:
  // The last column is the response. The others began with norm 1, or 0.
  explicit Elimination(Matrix columns) : work_(std::move(columns)) {}

  // Fits the next `count` columns. One that lm() would call aliased is passed over.
  void take(Index count);

  // Fits all that are left.
  void finish() { take(work_.cols() - 1 - next_); }

  Index rank() const { return count_of(kept_); }
  double rss() const { return work_.col(work_.cols() - 1).tail(spare_rows()).squaredNorm(); }

  // The first column passed over at or after `first`, or -1.
  Index first_aliased(Index first) const;

  // The problem of fitting some columns not yet taken to what is left of the response.
  Elimination remainder(Index first, Index count) const;

  // The triangle and the effects of the last `count` columns taken, none of them aliased.
  Matrix last_triangle(Index count) const;
  Vector last_effects(Index count) const;

 private:
  Index spare_rows() const { return work_.rows() - rank(); }

  Matrix work_;
  Indices kept_;
  Index next_ = 0;
};

// The transposed inverse of a triangle. Its column j is the direction that the fit loses when
// column j goes.
Matrix dual_basis(const Matrix& triangle);

// Makes the columns orthonormal and keeps their span.
void orthonormalize(Eigen::Ref<Matrix> columns);

}  // namespace lmvet
