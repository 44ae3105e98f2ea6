// Non-normality: the Shapiro-Wilk test of the standardized residuals, with the approximations of
// Royston (1995), pooled with tests aimed at skew and at heavy tails.
#include <algorithm>
#include <initializer_list>

#include "patterns/detector.h"
#include "patterns/ordering.h"
#include "patterns/pooling.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

// The test's range. More rows are represented by evenly spaced quantiles, which only raises p.
constexpr Index kMostValues = 5000;

// Where heavy tails and a few outliers explain the data about equally, naming the rows helps more.
constexpr double kHeavyTailFee = 3;

double polynomial(double x, std::initializer_list<double> from_highest) {
  double sum = 0;
  for (const double coefficient : from_highest) sum = sum * x + coefficient;
  return sum;
}

// The sorted standardized residuals, with mean 0 and length 1.
Vector sorted_sample(const Refit& fit, Index live, const Executor& executor) {
  Vector values = sorted(fit.standardized, executor);
  // The rows with no slack are among the zeros.
  const double* first = values.data();
  const Index negative = std::lower_bound(first, first + values.size(), 0.0) - first;
  Vector sample(std::min(live, kMostValues));
  for (Index k = 0; k < sample.size(); ++k) {
    const Index place = (2 * k + 1) * live / (2 * sample.size());
    sample[k] = values[place < negative ? place : place + fit.rows() - live];
  }
  Recycler::give(values);
  sample.array() -= sample.mean();
  return sample.normalized();
}

// Blom's normal scores, with length 1.
Vector normal_line(Index count) {
  const auto n = static_cast<double>(count);
  Vector scores = Vector::Zero(count);
  for (Index i = 0; i < count / 2; ++i) {
    scores[i] = distributions::normal_quantile((static_cast<double>(i) + 0.625) / (n + 0.25));
    scores[count - 1 - i] = -scores[i];
  }
  return scores.normalized();
}

Vector shapiro_weights(Vector weights) {
  const Index count = weights.size();
  const auto n = static_cast<double>(count);
  const double u = 1 / std::sqrt(n);
  const double first =
      weights[0] - polynomial(u, {-2.706056, 4.434685, -2.071190, -0.147981, 0.221157, 0});
  const double second =
      weights[1] - polynomial(u, {-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0});
  weights *= std::sqrt((1 - 2 * (first * first + second * second)) /
                       (1 - 2 * weights.head(2).squaredNorm()));
  weights[0] = first;
  weights[1] = second;
  weights[count - 2] = -second;
  weights[count - 1] = -first;
  return weights;
}

double shapiro_log_p(double misfit, double n) {
  double z = 0;
  if (n < 11.5) {
    const double room = std::max(0.459 * n - 2.273 - std::log(misfit), 1e-9);
    z = (-std::log(room) - polynomial(n, {-6.714e-4, 0.025054, -0.39978, 0.544})) /
        std::exp(polynomial(n, {-0.0020322, 0.062767, -0.77857, 1.3822}));
  } else {
    z = (std::log(misfit) - polynomial(std::log(n), {0.0038915, -0.083751, -0.31082, -1.5861})) /
        std::exp(polynomial(std::log(n), {0.0030302, -0.082676, -0.4803}));
  }
  return distributions::normal_log_upper(z);
}

// Residuals that are tied together, as the two of a pair are, count for less. The squared odds of
// a leverage bound the fourth powers of that row's correlations with the others.
double effective_rows(const Refit& fit, Index live) {
  const auto slack = fit.slack.array();
  const double ties = ((1 - slack) * slack / slack.max(1e-9).square()).square().sum();
  const auto n = static_cast<double>(live);
  return std::max(fit.df, n / (1 + ties / n));
}

// The gain in log-likelihood for each value from the best of a few skewed and heavy-tailed
// densities. A p-value would understate the case against patterns that have a likelihood.
double density_gain(const Vector& sample) {
  const auto n = static_cast<double>(sample.size());
  const Eigen::ArrayXd r = (sample.array() - sample[sample.size() / 2]) * std::sqrt(n);
  const auto gain = [](const Eigen::ArrayXd& z, double mean_log_slope) {
    return mean_log_slope - std::log((z - z.mean()).square().mean()) / 2;
  };
  double best = 0;
  const double short_side = r.cube().sum() > 0 ? r[0] : r[r.size() - 1];
  for (const double reach : {0.4, 0.6, 0.75, 0.87, 0.95}) {
    if (std::abs(short_side) < 1e-6) break;
    const double skew = -reach / short_side;
    const Eigen::ArrayXd logs = (1 + skew * r).log();
    best = std::max(best, gain(logs / skew, -logs.mean()));
  }
  for (const double weight : {0.4, 0.7, 1.2, 2.0}) {
    const Eigen::ArrayXd roots = (1 + (weight * r).square()).sqrt();
    const Eigen::ArrayXd arcs = r.sign() * (weight * r.abs() + roots).log();
    best = std::max(best, gain(arcs / weight, -roots.log().mean()) - kHeavyTailFee / n);
  }
  return best;
}

// The quadratic and cubic parts of the normal quantile plot, as standard normal deviates. Their
// variances tend to 1 / 3n and 1 / 4n; the small-sample terms were fitted to simulated samples.
struct Bends {
  Bends(const Vector& sample, const Vector& line, double n) {
    Vector quadratic = line.cwiseAbs2(), cubic = line.array().cube();
    quadratic.array() -= quadratic.mean();
    cubic -= cubic.dot(line) * line;
    skew = sample.dot(quadratic.normalized()) * std::sqrt(3 * n + 6);
    tails = sample.dot(cubic.normalized()) * std::sqrt(4 * n + 7 * std::sqrt(n));
    if (tails > 0) tails = (std::sqrt(1 + 0.16 * tails) - 1) / 0.08;
  }

  Form form() const {
    if (std::abs(skew) >= std::abs(tails)) return skew > 0 ? Form::kUpward : Form::kDownward;
    return tails > 0 ? Form::kHeavyTails : Form::kFlat;
  }

  double skew;
  double tails;
};

}  // namespace

Finding find_nonnormal(const Problem& problem, const Refit& fit) {
  if (fit.df < 7) return Finding(Status::kFewRows);
  const Index live = (fit.slack.array() > 0).count();
  const Vector sample = sorted_sample(fit, live, problem.executor),
               line = normal_line(sample.size());
  const double rows = effective_rows(fit, live), tested = std::min<double>(rows, kMostValues);
  const Bends bends(sample, line, tested);

  Finding found;
  found.statistic = std::pow(sample.dot(shapiro_weights(line)), 2);
  found.effect = std::max(1 - found.statistic, 1e-15);
  Pool pool;
  pool.add(shapiro_log_p(found.effect, tested), 0.25);
  pool.add(distributions::normal_log_upper(std::abs(bends.skew)) + std::log(2), 0.48);
  pool.add(distributions::normal_log_upper(bends.tails), 0.27);
  pool.report(found);
  found.substantial = found.effect >= problem.settings.floors.misfit;
  found.form = bends.form();
  found.repair.reshapes = true;
  if (is_promising(problem, found) && found.form != Form::kFlat) {
    found.evidence = rows * density_gain(sample);
  }
  return found;
}

}  // namespace lmvet::patterns
