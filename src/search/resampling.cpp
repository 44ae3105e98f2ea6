#include "search/resampling.h"

#include <cmath>
#include <limits>

#include "criteria/criteria.h"
#include "least_squares/solution.h"
#include "search/random.h"

namespace lmvet {

Resample::Resample(std::uint64_t seed, Index rows, Index size, bool replace)
    : counts_(rows, 0), size_(size) {
  Random random(seed);
  if (replace) {
    for (Index i = 0; i < size; ++i) ++counts_[random.below(rows)];
    return;
  }
  Index wanted = size;
  for (Index row = 0; row < rows; ++row) {
    const bool drawn = random.below(rows - row) < wanted;
    counts_[row] = drawn ? 1 : 0;
    wanted -= drawn ? 1 : 0;
  }
}

Triangle Resample::triangle(const Design& design, const Executor& executor) const {
  std::vector<double> weights = counts_;
  double sum_log_weights = 0;
  for (Index row = 0; design.weights != nullptr && row < design.rows; ++row) {
    if (counts_[row] == 0) continue;
    weights[row] *= design.weights[row];
    sum_log_weights += counts_[row] * std::log(design.weights[row]);
  }
  Design drawn = design;
  drawn.weights = weights.data();
  Triangle result = triangularize(drawn, executor);
  result.rows = static_cast<double>(size_);
  result.sum_log_weights = sum_log_weights;
  return result;
}

double Resample::sum(const double* values) const {
  using View = Eigen::Map<const Vector>;
  return View(values, count_of(counts_)).dot(View(counts_.data(), count_of(counts_)));
}

Index best_candidate(const std::vector<Batch>& batches,
                     const std::vector<const double*>& log_slopes, const Resample& resample,
                     Criterion criterion, const Executor& executor) {
  std::vector<double> scores(log_slopes.size(), std::numeric_limits<double>::infinity());
  double rows = 0;
  for (const Batch& batch : batches) {
    const Triangle triangle = resample.triangle(batch.design, executor);
    rows = triangle.rows;
    for (Index i = 0; i < count_of(batch.models); ++i) {
      const Model& model = batch.models[i];
      const Index member = batch.members[i];
      const Solution solution = solve(triangle, model, kRankTolerance, executor);
      if (solution.is_exact()) continue;
      double log_likelihood = gaussian_log_likelihood(solution.rss, rows, triangle.sum_log_weights);
      if (log_slopes[member] != nullptr) log_likelihood += resample.sum(log_slopes[member]);
      const auto size = static_cast<double>(solution.rank()) + model.extra_parameters;
      scores[member] = size_penalty(criterion, rows, size) - 2 * log_likelihood;
    }
  }
  Index best = -1;
  for (Index i = 0; i < count_of(scores); ++i) {
    if (std::isfinite(scores[i]) && (best < 0 || scores[i] < scores[best] - kTie * rows)) best = i;
  }
  return best;
}

}  // namespace lmvet
