// Funnel: a likelihood-ratio test for a spread that changes along an axis or among its groups.
#include <algorithm>
#include <utility>

#include "patterns/algebra.h"
#include "patterns/detector.h"
#include "patterns/group_sums.h"
#include "patterns/ordering.h"
#include "patterns/pooling.h"
#include "patterns/spread.h"
#include "runtime/distributions.h"

namespace lmvet::patterns {
namespace {

constexpr double kBowTiePrior = 0.1;  // for a spread that is least or greatest in the middle
constexpr double kFittedPrior = 0.25;
constexpr std::size_t kMostFits = 4;

struct Candidate {
  Index axis;
  Index degree;
  double prior;
  double rough_log_p;
};

// Regresses the sizes of the residuals on the axis, which is cheap and ranks candidates well.
// `sums` are those of `standard_sizes()` in each group.
void add_candidates(const Axis& axis, Index position, double prior, const Vector& sums,
                    std::vector<Candidate>& candidates) {
  const auto add = [&](Index degree, double part, double statistic, Index df) {
    const double log_p = distributions::chi_squared_log_upper(statistic, static_cast<double>(df));
    candidates.push_back({position, degree, prior * part, log_p - std::log(prior * part)});
  };
  if (!axis.is_number()) {
    const double between = sums.cwiseAbs2().cwiseQuotient(axis.counts().cwiseMax(1)).sum();
    return add(SpreadModel::kByGroup, 1, between, axis.groups() - 1);
  }
  const Matrix powers = score_powers(axis, 2);
  const Matrix gram = cross(axis.counts().asDiagonal() * powers, powers);
  const Vector effects = Cholesky(gram, 1e-10 * gram.diagonal()).forward(cross(powers, sums));
  add(1, 1 - kBowTiePrior, effects[1] * effects[1], 1);
  add(2, kBowTiePrior, effects.tail(2).squaredNorm(), 2);
}

// The sizes of the residuals, with mean 0 and variance 1 over the rows that have any slack.
Columns standard_sizes(const Problem& problem, const Refit& fit) {
  const auto add = [&](Eigen::Array3d& sums, Index first, Index count) {
    const auto values = fit.standardized.segment(first, count);
    const auto live = static_cast<double>((fit.slack.segment(first, count).array() > 0).count());
    sums += Eigen::Array3d(live, values.cwiseAbs().sum(), values.squaredNorm());
  };
  const Eigen::Array3d sums = problem.stretches(15).sum_blocks(Eigen::Array3d(0, 0, 0), add);
  const double mean = sums[1] / sums[0];
  const double scale = std::sqrt(sums[0] / std::max(sums[2] - mean * sums[1], 1e-12));
  return {1, [&fit, mean, scale](Index first, Eigen::Ref<Matrix> block) {
            const auto sizes = fit.standardized.segment(first, block.rows()).array().abs();
            const auto is_live = fit.slack.segment(first, block.rows()).array() > 0;
            block.col(0) = is_live.select((sizes - mean) * scale, 0);
          }};
}

// The few candidates worth a full fit, with priors that sum to 1 over all.
std::vector<Candidate> best_candidates(const Problem& problem, const Refit& fit) {
  Indices open;
  for (Index a = 0; a < count_of(problem.axes); ++a) {
    if (!problem.axis(a).is_constant() && !fit.has_repaired(Pattern::kFunnel, a)) open.push_back(a);
  }
  const std::vector<Matrix> sums = sum_by_group(problem.axes_at(open), fit.rows(),
                                                standard_sizes(problem, fit), problem.executor);

  std::vector<Candidate> candidates;
  const auto predictors = static_cast<double>(std::max<Index>(problem.predictors, 1));
  for (Index k = 0; k < count_of(open); ++k) {
    const Index a = open[k];
    const double prior = problem.is_fitted(a) ? kFittedPrior : (1 - kFittedPrior) / predictors;
    add_candidates(problem.axis(a), a, prior, sums[k], candidates);
  }
  double total = 0;
  for (const Candidate& candidate : candidates) total += candidate.prior;
  for (Candidate& candidate : candidates) candidate.prior /= total;
  const auto key = [](const Candidate& candidate) {
    return std::round(candidate.rough_log_p / kTie);
  };
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](const Candidate& a, const Candidate& b) { return key(a) < key(b); });
  const auto is_hopeless = [&](const Candidate& candidate) {
    return candidate.rough_log_p + std::log(total) > std::log(0.5);
  };
  while (candidates.size() > kMostFits ||
         (candidates.size() > 1 && is_hopeless(candidates.back()))) {
    candidates.pop_back();
  }
  return candidates;
}

// Along a number, the groups at the 90th and 10th percentiles of the rows' spreads. Among groups,
// the extremes of those that are not much smaller than is usual.
Indices extreme_groups(const SpreadModel& model, const SpreadFit& fit, const GroupSquares& sums) {
  const bool by_group = model.degree == SpreadModel::kByGroup;
  const Vector& counts = model.axis.counts();
  const double rows = counts.sum(), least_df = std::min(2.0, median(sums.df));
  Indices inside;
  double below = 0;
  for (const Placed& placed : ascending(fit.log_variances, Executor())) {
    const Index group = placed.position;
    const bool central = below + counts[group] > 0.1 * rows && below < 0.9 * rows;
    if (by_group ? sums.df[group] >= least_df : central) inside.push_back(group);
    below += counts[group];
  }
  return {inside.back(), inside.front()};
}

Form form_of(const SpreadModel& model, const Vector& log_variances) {
  if (model.degree == SpreadModel::kByGroup) return Form::kGroups;
  const double rise = log_variances[log_variances.size() - 1] - log_variances[0];
  if (std::abs(rise) < 0.7 * (log_variances.maxCoeff() - log_variances.minCoeff())) {
    return Form::kWavy;
  }
  return rise > 0 ? Form::kUpward : Form::kDownward;
}

// A repair that is too stiff would leave what looks like heavy tails.
Vector spreads_for(const SpreadModel& model, const GroupSquares& sums) {
  SpreadFit best = fit_spread(model, sums);
  for (Index degree = 2 * model.degree; degree > 0 && degree <= 4; degree *= 2) {
    if (degree >= model.axis.groups() || 20 * static_cast<double>(degree) > sums.df.sum()) break;
    const SpreadFit richer = fit_spread({model.axis, degree}, sums);
    if (richer.statistic - 3 * richer.df > best.statistic - 3 * best.df) best = richer;
  }
  return (best.log_variances / 2).array().exp();
}

// Among skewed errors, an error in the fitted mean looks like a change of spread, even in normal
// scores. In simulation that inflates the statistic by about this much.
double skew_factor(const Refit& fit) {
  if (!fit.is_reshaped()) return 1;
  const double skewness = fit.unshaped.array().cube().sum() * std::sqrt(fit.df);
  return std::min(2.0, 1 + skewness * skewness / 6);
}

// The test of one candidate, with no adjustment for the others.
Finding test_spread(const Problem& problem, const Refit& fit, const Candidate& candidate) {
  const SpreadModel model{problem.axis(candidate.axis), candidate.degree};
  GroupSquares sums(model.axis, fit.residuals, fit.slack, problem.executor);
  const double factor = small_sample_factor(model, sums) * skew_factor(fit);
  const SpreadFit spread = problem.is_tall()
                               ? fit_spread(model, sums)
                               : fit_spread_and_mean(model, fit, sums, problem.executor);
  if (spread.df < 1) return Finding(Status::kFewRows);

  Finding found;
  found.axis = candidate.axis;
  found.statistic = spread.statistic / factor;
  found.log_p = distributions::chi_squared_log_upper(found.statistic, spread.df);
  found.groups = extreme_groups(model, spread, sums);
  const Vector& logs = spread.log_variances;
  found.effect = std::exp((logs[found.groups[0]] - logs[found.groups[1]]) / 2);
  found.substantial = found.effect >= problem.settings.floors.spread_ratio;
  found.form = form_of(model, logs);
  if (is_promising(problem, found)) found.repair.spreads = spreads_for(model, sums);
  return found;
}

}  // namespace

Finding find_funnel(const Problem& problem, const Refit& fit) {
  if (fit.df < 8) return Finding(problem.axes.empty() ? Status::kNoCandidate : Status::kFewRows);
  const std::vector<Candidate> candidates = best_candidates(problem, fit);
  Finding best(candidates.empty() ? Status::kNoCandidate : Status::kFewRows);
  Pool pool;
  for (const Candidate& candidate : candidates) {
    Finding found = test_spread(problem, fit, candidate);
    if (found.checked() && pool.add(found.log_p, candidate.prior)) best = std::move(found);
  }
  if (best.checked()) pool.report(best);
  return best;
}

}  // namespace lmvet::patterns
