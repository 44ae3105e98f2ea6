// The residuals fitted within the groups of a factor, with no regard to the rest of the model: by a
// slope in another axis, or by a mean in each cell when that is a factor too.
#pragma once

#include <vector>

#include "patterns/refit.h"

namespace lmvet::patterns {

class FitWithinGroups {
 public:
  // At least one of the axes is a factor.
  FitWithinGroups(const Problem& problem, const Refit& fit, const Axis& a, const Axis& b);

  double share() const { return share_; }  // of the residual sum of squares
  double df() const { return df_; }        // at least that of the space that the fit was chosen in
  Vector fitted() const;

 private:
  // Some rows' cells, and what the slope of each cell multiplies.
  struct Block {
    Eigen::VectorXi cells;
    Vector values;
  };

  Index number_cells();
  Block read(Index first, Index count) const;

  Index rows_;
  Stretches stretches_;
  const Axis &factor_, &other_;
  std::vector<int> cells_;  // of each row, when too many are possible to give each a number
  Vector means_;            // of the other axis in each group, when it is not a factor
  Vector slopes_;
  double share_ = 0;
  double df_ = 0;
};

}  // namespace lmvet::patterns
