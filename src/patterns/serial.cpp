// Serial correlation: the Durbin-Watson statistic, referred to the beta distribution that has its
// exact mean and variance (Durbin and Watson, 1971).
#include <algorithm>

#include "patterns/algebra.h"
#include "patterns/detector.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

constexpr double kAlternationPrior = 0.05;  // the rest goes to runs

// Whether nine in ten of the steps between rows of the same groups go the same way.
bool is_sorted(const Vector& values, const std::vector<bool>& same_groups) {
  Index up = 0, down = 0;
  for (Index i = 1; i < values.size(); ++i) {
    up += static_cast<Index>(same_groups[i] && values[i] > values[i - 1]);
    down += static_cast<Index>(same_groups[i] && values[i] < values[i - 1]);
  }
  return up + down > 0 && 10 * std::min(up, down) <= up + down;
}

// Sorting by the response makes runs in the residuals of a correct model. A response that merely
// follows a sorted predictor, as a steep trend does, is another matter.
bool is_sorted_by_response(const Problem& problem) {
  Vector response = long_array(problem.rows()), values = long_array(problem.rows());
  problem.batch.design.fill(problem.model().response, 0, problem.rows(), response.data());
  const auto explains_order = [&](const std::vector<bool>& same_groups) {
    if (!is_sorted(response, same_groups)) return false;
    for (Index a = 0; a < problem.predictors; ++a) {
      if (!problem.axis(a).is_number() || 2 * problem.axis(a).distinct() < problem.rows()) continue;
      problem.axis(a).fill(0, problem.rows(), values.data());
      if (is_sorted(values, same_groups)) return false;
    }
    return true;
  };
  std::vector<bool> same_groups(problem.rows(), true);
  if (explains_order(same_groups)) return true;
  for (Index a = 0; a < problem.predictors; ++a) {
    const Axis& axis = problem.axis(a);
    if (2 * axis.groups() > problem.rows() || axis.distinct() > axis.groups()) continue;
    for (Index i = 1; i < problem.rows(); ++i) same_groups[i] = axis.group(i) == axis.group(i - 1);
    const auto steps = std::count(same_groups.begin(), same_groups.end(), true);
    if (2 * steps >= problem.rows() && explains_order(same_groups)) return true;
  }
  return false;
}

Vector without_dropped(const Refit& fit, const Eigen::Ref<const Vector>& values) {
  Vector kept = long_array(static_cast<Index>(fit.df) + fit.rank());
  for (Index i = 0, row = 0; i < fit.rows(); ++i) {
    if (!fit.is_dropped(i)) kept[row++] = values[i];
  }
  return kept;
}

// The statistic is e'Ae / e'e. With M the projection on the residuals, these are tr(MA) and
// tr(MAMA).
struct Traces {
  double first;
  double second;
};

Traces exact_traces(const Refit& fit, const Executor& executor) {
  const double rows = fit.df + static_cast<double>(fit.rank());
  const Index count = static_cast<Index>(rows) - 1;
  auto steps = long_array<Matrix>(count, fit.rank());
  double outer = 0;
  for (Index j = 0; j < fit.rank(); ++j) {
    executor.poll();
    const Vector column = without_dropped(fit, fit.basis.col(j));
    auto step = steps.col(j);
    step = column.tail(count) - column.head(count);
    outer += (step.tail(count - 1) - step.head(count - 1)).squaredNorm() + step[0] * step[0] +
             step[count - 1] * step[count - 1];
  }
  const Matrix inner = cross_self(steps, executor);
  return {2 * (rows - 1) - inner.trace(), 2 * (3 * rows - 4) - 2 * outer + inner.squaredNorm()};
}

// Without the basis, the regressors are taken to be those that most favour the tail in question.
Traces cautious_traces(const Refit& fit, bool runs) {
  const double rows = fit.df + static_cast<double>(fit.rank());
  const double roughest = runs ? static_cast<double>(fit.rank()) : 0;
  return {2 * (rows - 1) - 4 * roughest, 2 * (3 * rows - 4) - 16 * roughest};
}

double log_tail(double statistic, const Traces& traces, double df, bool runs) {
  const double mean = traces.first / df / 4;
  const double variance = (traces.second - traces.first * traces.first / df) / (8 * df * (df + 2));
  if (variance < 1e-14) return 0;  // the design fixes the statistic
  const double size = mean * (1 - mean) / variance - 1;
  const double a = mean * size, b = (1 - mean) * size;
  return runs ? distributions::beta_log_upper(1 - statistic / 4, b, a)
              : distributions::beta_log_upper(statistic / 4, a, b);
}

}  // namespace

Finding find_serial(const Problem& problem, const Refit& fit) {
  if (fit.df < 6) return Finding(Status::kFewRows);
  const Index steps = static_cast<Index>(fit.df) + fit.rank() - 1;
  const Vector kept = steps + 1 < fit.rows() ? without_dropped(fit, fit.residuals) : Vector();
  const double* residuals = kept.size() > 0 ? kept.data() : fit.residuals.data();
  const Eigen::Map<const Vector> earlier(residuals, steps), later(residuals + 1, steps);
  const double correlation = earlier.dot(later);

  Finding found;
  found.statistic = (later - earlier).squaredNorm();
  Traces traces{0, 0};
  if (!problem.is_tall()) traces = exact_traces(fit, problem.executor);
  const double expected = problem.is_tall() ? 2 : traces.first / fit.df;
  const bool runs = found.statistic <= expected;
  if (problem.is_tall()) traces = cautious_traces(fit, runs);
  found.log_p = log_tail(found.statistic, traces, fit.df, runs) -
                std::log(runs ? 1 - kAlternationPrior : kAlternationPrior);
  found.evidence = -found.log_p;
  found.effect = correlation;
  found.substantial = (runs ? correlation : -correlation) >= problem.settings.floors.correlation;
  found.form = runs ? Form::kUpward : Form::kDownward;
  if (!is_promising(problem, found)) return found;
  if (runs && !problem.settings.ordered && is_sorted_by_response(problem)) {
    return Finding(Status::kSorted);
  }
  // Fitting the model shrinks the correlation of its residuals.
  const double bias = (expected - 2) / 2 + 3 * correlation / fit.df;
  found.repair.lag_correlation = std::clamp(1 - found.statistic / 2 + bias, -0.98, 0.98);
  return found;
}

}  // namespace lmvet::patterns
