#include "patterns/spread.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "patterns/algebra.h"
#include "patterns/group_sums.h"

namespace lmvet::patterns {
namespace {

constexpr double kLeastGroupDf = 0.3;

// Each group borrows this many degrees of freedom from the rest, so that a few tied values do not
// pass for a variance of zero.
constexpr double kBorrowedDf = 0.25;

// -2 log-likelihood. `squares` are scaled to a pooled variance of 1.
double deviance(const Vector& log_variances, const Vector& squares, const Vector& df) {
  return df.dot(log_variances) + squares.dot((-log_variances).array().exp().matrix());
}

// Newton's method with step halving; the deviance is convex.
Vector fit_log_linear(const Matrix& powers, const Vector& squares, const Vector& df) {
  Vector log_variances = Vector::Zero(squares.size());
  Vector ratios = squares;
  double current = ratios.sum();
  for (int iteration = 0; iteration < 30; ++iteration) {
    const Matrix curvature = cross(ratios.asDiagonal() * powers, powers);
    const Cholesky factor(curvature, 1e-10 * curvature.diagonal());
    const Vector gain = factor.forward(cross(powers, ratios - df));
    if (gain.squaredNorm() < 1e-6) break;
    Vector step = powers * factor.backward(gain);
    step *= std::min(1.0, 4 / step.cwiseAbs().maxCoeff());
    for (int halving = 0; halving < 10; ++halving, step /= 2) {
      const Vector trial = log_variances + step;
      const Vector trial_ratios = squares.array() * (-trial).array().exp();
      const double next = df.dot(trial) + trial_ratios.sum();
      if (next >= current) continue;
      log_variances = trial;
      ratios = trial_ratios;
      current = next;
      break;
    }
  }
  return log_variances;
}

}  // namespace

GroupSquares::GroupSquares(const Axis& axis, const Vector& residuals, const Vector& slack,
                           const Executor& executor) {
  const auto fill = [&](Index first, Eigen::Ref<Matrix> block) {
    block.col(0) = residuals.segment(first, block.rows()).cwiseAbs2();
    block.col(1) = slack.segment(first, block.rows());
  };
  const Matrix sums = sum_by_group({&axis}, slack.size(), {2, fill}, executor)[0];
  squares = sums.col(0);
  df = sums.col(1);
}

Matrix score_powers(const Axis& axis, Index degree) {
  Matrix powers = Matrix::Ones(axis.groups(), degree + 1);
  for (Index k = 1; k <= degree; ++k) {
    powers.col(k) = powers.col(k - 1).cwiseProduct(axis.rank_scores());
  }
  return powers;
}

SpreadFit fit_spread(const SpreadModel& model, const GroupSquares& sums) {
  const double total_df = sums.df.sum();
  const Vector squares = sums.squares * (total_df / sums.squares.sum());
  SpreadFit fit;
  if (model.degree == SpreadModel::kByGroup) {
    const auto counted = sums.df.array() >= kLeastGroupDf;
    const auto variances = (squares.array() + kBorrowedDf) / (sums.df.array() + kBorrowedDf);
    fit.log_variances = counted.select(variances.log(), 0);
    fit.df = static_cast<double>(counted.count() - 1);
  } else {
    fit.log_variances =
        fit_log_linear(score_powers(model.axis, model.degree), squares + 1e-6 * sums.df, sums.df);
    fit.df = static_cast<double>(model.degree);
  }
  fit.statistic = std::max(0.0, total_df - deviance(fit.log_variances, squares, sums.df));
  return fit;
}

// Stopping early only understates the statistic.
SpreadFit fit_spread_and_mean(const SpreadModel& model, const Refit& fit, GroupSquares& sums,
                              const Executor& executor) {
  SpreadFit best;
  Vector weights(fit.rows());
  for (int iteration = 0; iteration < 5; ++iteration) {
    SpreadFit trial = fit_spread(model, sums);
    const Vector group_weights = (-trial.log_variances).array().exp();
    double sum_log_variances = 0;
    for (Index i = 0; i < fit.rows(); ++i) {
      weights[i] = fit.is_dropped(i) ? 0 : group_weights[model.axis.group(i)];
      if (weights[i] > 0) sum_log_variances += trial.log_variances[model.axis.group(i)];
    }
    const Reweighted refit(fit.basis, fit.residuals, weights, executor);
    const double rss = refit.residuals.cwiseAbs2().dot(weights);
    trial.statistic =
        std::fmax(0, -fit.df * std::log(rss) - sum_log_variances - refit.log_determinant);
    const double gain = trial.statistic - best.statistic;
    if (iteration > 0 && gain <= 0) break;
    best = std::move(trial);
    const auto slack = (1 - weights.array() * refit.reach.array()).max(0);
    const Vector live = (weights.array() > 0).cast<double>();
    sums = GroupSquares(model.axis, refit.residuals.cwiseProduct(live), slack * live.array(),
                        executor);
    if (gain < 0.1) break;
  }
  return best;
}

double small_sample_factor(const SpreadModel& model, const GroupSquares& sums) {
  const double total_df = sums.df.sum();
  if (model.degree != SpreadModel::kByGroup) {
    return 1 + static_cast<double>(model.degree) / total_df;
  }
  const auto counted = sums.df.array() >= kLeastGroupDf;
  const double inverses = counted.select(sums.df.array().max(1).inverse(), 0).sum();
  return 1 + (inverses - 1 / total_df) / (3 * static_cast<double>(counted.count() - 1));
}

}  // namespace lmvet::patterns
