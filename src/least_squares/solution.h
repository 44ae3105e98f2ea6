// One model's least-squares solution, taken from a triangle without touching the data.
#pragma once

#include "least_squares/triangle.h"

namespace lmvet {

struct Solution {
  Index rank() const { return count_of(kept); }

  // No residual is left but what rounding the data would leave.
  bool is_exact() const;

  // A leverage within this distance of 1 cannot be told from 1.
  double leverage_tolerance() const;

  Indices kept;              // positions in Model::predictors that are not aliased
  Indices columns;           // the same, as columns of the design
  Matrix r;                  // the triangle of the kept columns
  Matrix r_inverse;          // the coefficients' covariance is sigma^2 r_inverse r_inverse'
  Vector effects;            // Q'y; their squares are the sequential sums of squares
  Vector coefficients;       // of the kept columns
  double rss = 0;            // weighted; 0 when no degree of freedom is left
  double residual_norm = 0;  // its root, which survives where the square overflows or vanishes
  double condition = 1;      // square root of the largest uncentred variance inflation
  double magnitude = 0;      // summed norms of the terms that cancel to leave the residual
};

// Columns are taken in formula order. As in lm(), one is aliased when the earlier ones leave less
// than `tolerance` of its norm.
Solution solve(const Triangle& triangle, const Model& model, double tolerance,
               const Executor& executor);

}  // namespace lmvet
