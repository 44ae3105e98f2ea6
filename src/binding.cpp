#include "binding.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "criteria/criteria.h"

namespace lmvet {
namespace {

constexpr std::array kScoreNames{"n",
                                 "p",
                                 "columns",
                                 "rss",
                                 "AIC",
                                 "AICc",
                                 "BIC",
                                 "Q",
                                 "r_squared",
                                 "adj_r_squared",
                                 "loo_weighted",
                                 "loo_unweighted",
                                 "leverage_one",
                                 "exact"};

}  // namespace

Executor r_executor(int threads) { return Executor(threads, Rcpp::checkUserInterrupt); }

Rcpp::NumericVector to_r(const Vector& values) {
  return {values.data(), values.data() + values.size()};
}

Rcpp::NumericMatrix to_r(const Matrix& values) {
  return {static_cast<int>(values.rows()), static_cast<int>(values.cols()), values.data()};
}

Rcpp::IntegerVector to_r(const Indices& positions) {
  Rcpp::IntegerVector from_one(positions.size());
  std::transform(positions.begin(), positions.end(), from_one.begin(),
                 [](Index position) { return static_cast<int>(position + 1); });
  return from_one;
}

Eigen::Map<const Vector> vector_view(const Rcpp::NumericVector& values) {
  return {values.begin(), values.size()};
}

Eigen::Map<const Matrix> matrix_view(const Rcpp::NumericMatrix& values) {
  return {values.begin(), values.nrow(), values.ncol()};
}

ScoreColumns::ScoreColumns(Index models) : values_(models, count_of(kScoreNames)) {}

void ScoreColumns::set(Index position, const Model& model, const Triangle& triangle,
                       const Solution& solution, const RowSums& sums) {
  const double n = triangle.rows;
  const auto p = static_cast<double>(solution.rank());
  const double parameters = p + 1 + model.extra_parameters;
  const double log_likelihood = gaussian_log_likelihood(solution.rss, n, triangle.sum_log_weights);
  const Index slopes = solution.rank() - (model.intercept && solution.rank() > 0 ? 1 : 0);
  const double explained = solution.effects.tail(slopes).squaredNorm();
  const double r_squared = slopes > 0 ? explained / (explained + solution.rss) : 0;
  const double has_loo = sums.leverage_one > 0 ? NA_REAL : 1;
  values_.row(position) << n, p, static_cast<double>(model.predictors.size()), solution.rss,
      aic(log_likelihood, parameters), aicc(log_likelihood, parameters, n),
      bic(log_likelihood, parameters, n), q_score(n, solution.rss, parameters - 1), r_squared,
      slopes > 0 ? adjusted_r_squared(r_squared, n, p, model.intercept) : 0,
      has_loo * std::sqrt(sums.weighted_press / triangle.sum_weights),
      has_loo * std::sqrt(sums.press / n), sums.leverage_one, solution.is_exact() ? 1 : 0;
}

Rcpp::List ScoreColumns::to_list() const {
  Rcpp::List columns(values_.cols());
  for (Index j = 0; j < values_.cols(); ++j) {
    Rcpp::NumericVector column = to_r(Vector(values_.col(j)));
    std::replace_if(
        column.begin(), column.end(), [](double value) { return std::isnan(value); }, NA_REAL);
    columns[j] = column;
  }
  columns.names() = Rcpp::CharacterVector(kScoreNames.begin(), kScoreNames.end());
  return columns;
}

}  // namespace lmvet
