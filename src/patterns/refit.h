// A model's fit after some repairs. On the repaired scale its errors should again be independent
// with equal spread, so every detector can treat it as ordinary least squares.
#pragma once

#include <vector>

#include "least_squares/solution.h"
#include "patterns/finding.h"
#include "patterns/problem.h"

namespace lmvet::patterns {

using FindingList = std::vector<const Finding*>;

class Refit {
 public:
  Refit(const Problem& problem, FindingList repaired);
  ~Refit();
  Refit(const Refit&) = delete;
  Refit& operator=(const Refit&) = delete;

  Index rows() const { return residuals.size(); }
  Index rank() const { return solution.rank(); }
  bool is_dropped(Index row) const { return scale_.size() > 0 && scale_[row] == 0; }
  const FindingList& repaired() const { return repaired_; }
  // No residual is left but rounding error, or none that a double can hold.
  bool is_exact() const { return is_exact_; }

  bool is_reshaped() const { return unshaped.size() > 0; }
  double lag_correlation() const { return lag_; }

  // Times this, the largest scale of a row is 1, which keeps squares in range.
  double unit() const { return unit_; }

  // Whether one of the repairs is for this pattern on these axes.
  bool has_repaired(Pattern pattern, Index axis, Index partner = kNoAxis) const;

  // Writes `block.rows()` rows of the columns, on the repaired scale.
  void transform(const Columns& columns, Index first, Eigen::Ref<Matrix> block) const;

  // Q'Z is `to_coordinates()` of the sum of `cross_regressors()` over Z's transformed blocks.
  Matrix cross_regressors(Index first, const Eigen::Ref<const Matrix>& block) const;
  Matrix to_coordinates(const Matrix& sums) const;

  // The listed rows of Q, as columns.
  Matrix basis_rows(const Indices& which) const;

  // For a column z before its transformation, z'pulls is its product with the residuals, and
  // the squares of z times the weights sum to about its squared length.
  void write_pulls(Index first, Eigen::Ref<Vector> pulls) const;
  void write_weights(Index first, Eigen::Ref<Vector> weights) const;
  bool is_weighted() const { return scale_.size() > 0; }

  // `values` over the root of the slack, and 0 where there is none.
  Vector standardize(const Vector& values) const;

  Solution solution;
  double df = 0;
  Vector residuals;     // scaled to length 1
  Vector standardized;  // the residuals, standardized
  Vector slack;         // 1 - leverage; 0 in a dropped row
  Matrix basis;         // Q, orthonormal; empty when the problem is tall
  Vector unshaped;      // the residuals before any reshaping

 private:
  void gather_repairs();
  void fit_as_given();
  void fit_repaired();
  void finish();
  void reshape();
  Vector fitted_part(const Vector& values) const;
  Columns design_columns(Indices which) const;

  const Problem& problem_;
  FindingList repaired_;
  Vector scale_;  // of each row; empty when all are 1
  double lag_ = 0;
  double unit_ = 1;
  bool is_exact_ = false;
  Columns regressors_;  // those that are not aliased
};

}  // namespace lmvet::patterns
