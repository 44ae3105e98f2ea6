#include <algorithm>
#include <cmath>
#include <set>

#include "search/model_count.h"
#include "search/resampling.h"
#include "search/simultaneous.h"
#include "search/subsets.h"
#include "search_binding.h"

namespace {

using lmvet::count_of;
using lmvet::Index;

// Fewer as each costs more, and none when even the fewest would take more than a second or two.
Index simulation_draws(double flops_per_draw) {
  if (flops_per_draw > 2e7) return 0;
  return static_cast<Index>(std::clamp(3e9 / flops_per_draw, 500.0, 2000.0));
}

// Runs task(i, resample) for each seed.
template <typename Task>
void for_each_resample(const Rcpp::List& scheme, const Rcpp::NumericVector& seeds,
                       const lmvet::Design& design, const lmvet::Executor& executor,
                       const Task& task) {
  const auto size = static_cast<Index>(Rcpp::as<double>(scheme["size"]));
  const bool replace = scheme["replace"];
  const std::vector<std::uint64_t> own(seeds.begin(), seeds.end());
  const auto columns = static_cast<double>(design.columns.size());
  const double flops = (2 * static_cast<double>(design.rows) + 50 * columns) * columns * columns;
  executor.for_each(count_of(own), (flops + 1e5) * static_cast<double>(own.size()),
                    [&](Index i) { task(i, lmvet::Resample(own[i], design.rows, size, replace)); });
}

// A model whose mean holds that of every model of the batch.
lmvet::Model union_of(const std::vector<lmvet::Model>& models) {
  lmvet::Model all = models.front();
  const bool share_offset = std::all_of(
      models.begin(), models.end(), [&](const auto& model) { return model.offset == all.offset; });
  std::set<Index> columns;
  for (const lmvet::Model& model : models) {
    columns.insert(model.predictors.begin(), model.predictors.end());
    if (!share_offset && model.offset != lmvet::kNoColumn) columns.insert(model.offset);
  }
  all.predictors.assign(columns.begin(), columns.end());
  if (!share_offset) all.offset = lmvet::kNoColumn;
  return all;
}

}  // namespace

// The winner of each resample, counted from 1; 0 where there is none.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_resample_candidates(const Rcpp::List& input, const Rcpp::List& log_slopes,
                                            const std::string& criterion, const Rcpp::List& scheme,
                                            const Rcpp::NumericVector& seeds, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const std::vector<lmvet::Batch> batches = lmvet::read_batches(input);
  const lmvet::Criterion rule = lmvet::read_criterion(criterion);
  std::vector<const double*> slopes;
  for (SEXP values : log_slopes) slopes.push_back(Rf_isNull(values) ? nullptr : REAL(values));
  lmvet::Indices winners(seeds.size());
  for_each_resample(scheme, seeds, batches.front().design, executor,
                    [&](Index i, const lmvet::Resample& resample) {
                      winners[i] = lmvet::best_candidate(batches, slopes, resample, rule, executor);
                    });
  return lmvet::to_r(winners);
}

// The sorted terms chosen on each resample; NULL where a subset search found nothing.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_search(const Rcpp::List& input, const Rcpp::List& search,
                               const Rcpp::List& scheme, const Rcpp::NumericVector& seeds,
                               int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::Batch batch = lmvet::read_batches(input, true).front();
  const lmvet::Search plan(search, batch.models.front());
  std::vector<std::optional<lmvet::Indices>> winners(seeds.size());
  for_each_resample(
      scheme, seeds, batch.design, executor, [&](Index i, const lmvet::Resample& resample) {
        const lmvet::Problem problem(resample.triangle(batch.design, executor), plan.space.all,
                                     plan.criterion, executor);
        const std::vector<lmvet::Indices> models =
            plan.direction
                ? lmvet::walk_stepwise(plan.space, problem, *plan.direction, executor)
                : lmvet::find_best_subsets(plan.space, problem, 1, plan.most_nodes, executor)
                      .models;
        if (models.empty()) return;
        lmvet::Indices terms = models.back();
        std::sort(terms.begin(), terms.end());
        winners[i] = terms;
      });
  Rcpp::List result(seeds.size());
  for (Index i = 0; i < count_of(winners); ++i) {
    if (const auto& terms = winners[i]) result[i] = lmvet::to_r(*terms);
  }
  return result;
}

// What simultaneous intervals need to know of `count` models: those of `search`, or without one
// those of `input`. The cosines are left empty when simulating them would take long.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_model_family(const Rcpp::List& input, const Rcpp::Nullable<Rcpp::List>& search,
                            double count, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  lmvet::Batch batch = lmvet::read_batches(input, true).front();
  const lmvet::Triangle triangle = lmvet::triangularize(batch.design, executor);
  const lmvet::Model all = union_of(batch.models);
  const lmvet::Solution largest = lmvet::solve(triangle, all, lmvet::kRankTolerance, executor);
  const auto rank = static_cast<double>(largest.rank());
  lmvet::Vector cosines;
  if (const Index draws = rank > 0 ? simulation_draws(count * rank * rank) : 0; draws > 0) {
    if (search.isNotNull()) {
      const lmvet::SearchSpace space = lmvet::Search(search.get(), batch.models.front()).space;
      batch.models.clear();
      for (const auto& terms : lmvet::list_models(space))
        batch.models.push_back(space.model_of(terms));
    }
    cosines = lmvet::largest_cosines(triangle, largest, batch.models, draws, executor);
  }
  return Rcpp::List::create(
      Rcpp::_["rank"] = rank, Rcpp::_["columns"] = static_cast<double>(all.predictors.size()),
      Rcpp::_["df"] = triangle.rows - rank,
      Rcpp::_["sigma"] = largest.residual_norm / std::sqrt(triangle.rows - rank),
      Rcpp::_["cosines"] = lmvet::to_r(cosines));
}
