// Models for how the variance of the errors differs among the groups of an axis.
#pragma once

#include "patterns/refit.h"

namespace lmvet::patterns {

// The log variance is a polynomial in the axis's rank scores, or free in each group.
struct SpreadModel {
  static constexpr Index kByGroup = 0;

  const Axis& axis;
  Index degree;
};

// What the residuals say about each group's variance.
struct GroupSquares {
  GroupSquares(const Axis& axis, const Vector& residuals, const Vector& slack,
               const Executor& executor);

  Vector squares;
  Vector df;
};

struct SpreadFit {
  Vector log_variances;  // about 0
  double statistic = 0;  // twice the gain in log-likelihood over equal variances
  double df = 0;
};

// Takes the residuals as they are.
SpreadFit fit_spread(const SpreadModel& model, const GroupSquares& sums);

// Restricted maximum likelihood, which refits the mean too. It needs the fit's basis, and leaves
// in `sums` those of the weighted fit.
SpreadFit fit_spread_and_mean(const SpreadModel& model, const Refit& fit, GroupSquares& sums,
                              const Executor& executor);

// Bartlett's factor, by which the statistic exceeds a chi-squared variable when groups are small.
double small_sample_factor(const SpreadModel& model, const GroupSquares& sums);

// Columns 1, s, s^2 and so on, for the axis's rank scores s.
Matrix score_powers(const Axis& axis, Index degree);

}  // namespace lmvet::patterns
