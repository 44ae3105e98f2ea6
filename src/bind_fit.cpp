#include <algorithm>
#include <cmath>
#include <thread>

#include "binding.h"
#include "criteria/criteria.h"
#include "least_squares/influence.h"

using lmvet::Index;

// Without `with_loo` the second pass is spared, and the leave-one-out scores are NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_models(const Rcpp::List& input, bool with_loo, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  lmvet::ScoreColumns scores(Rf_xlength(input["models"]));
  for (const lmvet::Batch& batch : lmvet::read_batches(input)) {
    const lmvet::Triangle triangle = triangularize(batch.design, executor);
    const auto solutions = solve_batch(batch, triangle, lmvet::Accuracy::kScores, executor);
    const auto sums = with_loo ? pass_rows(batch, solutions, {}, executor)
                               : std::vector(solutions.size(), lmvet::RowSums{NAN, NAN, NAN});
    for (Index m = 0; m < lmvet::count_of(solutions); ++m) {
      scores.set(batch.members[m], batch.models[m], triangle, solutions[m], sums[m]);
    }
  }
  return scores.to_list();
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_model(const Rcpp::List& input, int threads) {
  using Rcpp::Named;
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::Batch batch = lmvet::read_batches(input).at(0);
  const lmvet::Design& design = batch.design;
  const lmvet::Model& model = batch.models[0];
  const lmvet::Triangle triangle = triangularize(design, executor);
  const auto solutions = solve_batch(batch, triangle, lmvet::Accuracy::kCoefficients, executor);
  const lmvet::Solution& solution = solutions[0];

  const auto per_row = [&] { return Rcpp::NumericVector(Rcpp::no_init(design.rows)); };
  auto residuals = per_row(), leverages = per_row(), fitted = per_row();
  auto studentized = per_row(), cooks = per_row();
  pass_rows(batch, solutions, {{residuals.begin(), leverages.begin(), nullptr}}, executor);
  design.fill(model.response, 0, design.rows, fitted.begin());
  const auto rank = static_cast<double>(solution.rank());
  const double df = triangle.rows - rank;
  double* residual = residuals.begin();
  for (Index i = 0; i < design.rows; ++i) {
    const double weight = design.weights != nullptr ? design.weights[i] : 1;
    if (df == 0 && weight > 0) residual[i] = 0;
    const double weighted = std::sqrt(weight) * residual[i];
    const double leverage = leverages.begin()[i];
    fitted.begin()[i] -= residual[i];
    studentized.begin()[i] = lmvet::studentized_residual(weighted, leverage, solution.rss, df);
    cooks.begin()[i] = lmvet::cooks_distance(weighted, leverage, solution.rss, df, rank);
  }

  Rcpp::NumericVector coefficients(model.predictors.size(), NA_REAL);
  for (Index k = 0; k < solution.rank(); ++k) {
    coefficients[solution.kept[k]] = solution.coefficients[k];
  }
  return Rcpp::List::create(
      Named("coefficients") = coefficients, Named("kept") = lmvet::to_r(solution.kept),
      Named("assign") = Rcpp::IntegerVector(model.terms.begin(), model.terms.end()),
      Named("r") = lmvet::to_r(solution.r), Named("r_inverse") = lmvet::to_r(solution.r_inverse),
      Named("effects") = lmvet::to_r(solution.effects), Named("rss") = solution.rss,
      Named("n") = static_cast<int>(triangle.rows), Named("rank") = static_cast<int>(rank),
      Named("exact") = solution.is_exact(),
      Named("log_likelihood") =
          lmvet::gaussian_log_likelihood(solution.rss, triangle.rows, triangle.sum_log_weights),
      Named("residuals") = residuals, Named("fitted") = fitted, Named("leverages") = leverages,
      Named("studentized") = studentized, Named("cooks") = cooks);
}

// [[Rcpp::export(rng = false)]]
int cpp_core_count() {
  static const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return cores;
}
