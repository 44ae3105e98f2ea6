#include "binding.h"
#include "least_squares/nesting.h"

// Element (i, j) says whether model i lies within model j. The models share rows and weights.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalMatrix cpp_nesting(const Rcpp::List& input, int threads) {
  using namespace lmvet;
  const Executor executor = r_executor(threads);
  const std::vector<Batch> batches = read_batches(input, true);
  const Batch& batch = batches.front();
  const Triangle triangle = triangularize(batch.design, executor);

  Indices ranks;
  for (const Model& model : batch.models) {
    ranks.push_back(solve(triangle, model, kRankTolerance, executor).rank());
  }
  const int count = static_cast<int>(batch.models.size());
  Rcpp::LogicalMatrix within(count, count);
  for (int j = 0; j < count; ++j) {
    for (int i = 0; i < count; ++i) {
      executor.poll();
      within(batch.members[i], batch.members[j]) =
          i == j || (ranks[i] <= ranks[j] &&
                     is_nested(triangle, batch.models[i], batch.models[j], ranks[j], executor));
    }
  }
  return within;
}
