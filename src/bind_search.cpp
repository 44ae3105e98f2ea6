#include "search/model_count.h"
#include "search/subsets.h"
#include "search_binding.h"

namespace {

using lmvet::Index;

lmvet::Triangle read_triangle(const Rcpp::List& from) {
  lmvet::Triangle triangle;
  triangle.r = lmvet::matrix_view(from["r"]);
  triangle.rows = from["rows"];
  triangle.sum_weights = from["sum_weights"];
  triangle.sum_log_weights = from["sum_log_weights"];
  return triangle;
}

lmvet::Model only_model(const Rcpp::List& input) {
  return lmvet::read_batches(input, true).front().models.front();
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_triangle(const Rcpp::List& input, int threads) {
  const lmvet::Triangle triangle = lmvet::triangularize(
      lmvet::read_batches(input, true).front().design, lmvet::r_executor(threads));
  return Rcpp::List::create(Rcpp::_["r"] = lmvet::to_r(triangle.r), Rcpp::_["rows"] = triangle.rows,
                            Rcpp::_["sum_weights"] = triangle.sum_weights,
                            Rcpp::_["sum_log_weights"] = triangle.sum_log_weights);
}

// [[Rcpp::export(rng = false)]]
double cpp_search_rank(const Rcpp::List& input, const Rcpp::List& triangle, int threads) {
  return static_cast<double>(lmvet::solve(read_triangle(triangle), only_model(input),
                                          lmvet::kRankTolerance, lmvet::r_executor(threads))
                                 .rank());
}

// [[Rcpp::export(rng = false)]]
double cpp_count_models(const Rcpp::List& input, const Rcpp::List& search) {
  return lmvet::count_models(lmvet::Search(search, only_model(input)).space, lmvet::r_executor(1));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_best_subsets(const Rcpp::List& input, const Rcpp::List& search,
                            const Rcpp::List& triangle, int top, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::Search plan(search, only_model(input));
  const lmvet::Problem problem(read_triangle(triangle), plan.space.all, plan.criterion, executor);
  const lmvet::BestSubsets best =
      lmvet::find_best_subsets(plan.space, problem, top, plan.most_nodes, executor);
  return Rcpp::List::create(Rcpp::_["models"] = lmvet::to_r(best.models),
                            Rcpp::_["nodes"] = best.nodes, Rcpp::_["finished"] = best.finished);
}

// The models along the path, and those of their scores that need no second pass over the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stepwise(const Rcpp::List& input, const Rcpp::List& search,
                        const Rcpp::List& triangle, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::Search plan(search, only_model(input));
  const lmvet::Triangle data = read_triangle(triangle);
  const lmvet::Problem problem(data, plan.space.all, plan.criterion, executor);
  const std::vector<lmvet::Indices> path = lmvet::walk_stepwise(
      plan.space, problem, plan.direction.value_or(lmvet::Direction::kBoth), executor);
  lmvet::ScoreColumns scores(lmvet::count_of(path));
  for (Index i = 0; i < lmvet::count_of(path); ++i) {
    const lmvet::Model model = plan.space.model_of(path[i]);
    scores.set(i, model, data, lmvet::solve(data, model, lmvet::kRankTolerance, executor), {});
  }
  return Rcpp::List::create(Rcpp::_["models"] = lmvet::to_r(path),
                            Rcpp::_["scores"] = scores.to_list());
}
