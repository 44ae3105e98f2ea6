#include <algorithm>
#include <cmath>

#include "binding.h"
#include "runtime/memory.h"
#include "runtime/stretches.h"
#include "sensitivity/deletion.h"
#include "sensitivity/ranking.h"

namespace {

using lmvet::Index;

// Borrows from what `new_race()` returns.
std::vector<lmvet::Entrant> read_entrants(const Rcpp::List& input) {
  const Rcpp::NumericVector parameters = input["parameters"];
  const Rcpp::NumericVector shift = input["shift"];
  const Rcpp::List log_slopes = input["log_slopes"];
  const Rcpp::List alignments = input["alignments"];
  std::vector<lmvet::Entrant> entrants(parameters.size());
  for (R_xlen_t m = 0; m < parameters.size(); ++m) {
    entrants[m].parameters = parameters[m];
    entrants[m].shift = shift[m];
    if (!Rf_isNull(log_slopes[m])) entrants[m].log_slopes = REAL(log_slopes[m]);
    if (!Rf_isNull(alignments[m])) entrants[m].alignment = INTEGER(alignments[m]);
  }
  return entrants;
}

lmvet::Indices from_zero(const Rcpp::IntegerVector& positions) {
  lmvet::Indices indices(positions.begin(), positions.end());
  for (Index& index : indices) --index;
  return indices;
}

double or_na(double value) { return std::isnan(value) ? NA_REAL : value; }

Rcpp::NumericMatrix with_na(const lmvet::Matrix& values, const lmvet::Executor& executor) {
  Rcpp::NumericMatrix result(
      Rcpp::no_init(static_cast<int>(values.rows()), static_cast<int>(values.cols())));
  double* out = result.begin();
  lmvet::prefer_large_pages(out, values.size() * sizeof(double));
  lmvet::Stretches(values.size(), 10, executor).for_each_block([&](Index first, Index count) {
    std::transform(values.data() + first, values.data() + first + count, out + first, or_na);
  });
  return result;
}

}  // namespace

// With no `group`, each row is left out in turn.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rank_without(const Rcpp::List& input, const Rcpp::List& entrants, int winner,
                            const Rcpp::IntegerVector& group, bool keep_scores, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const std::vector<lmvet::Batch> batches = lmvet::read_batches(input);
  const bool each_row = group.size() == 0;
  const lmvet::Standings standings =
      each_row ? lmvet::rank_without_each_row(batches, read_entrants(entrants), winner - 1,
                                              keep_scores, executor)
               : lmvet::rank_without_group(batches, read_entrants(entrants), winner - 1,
                                           from_zero(group), executor);
  const Index deletions = each_row ? batches.front().design.rows : 1;
  Rcpp::IntegerVector best(deletions);
  Rcpp::NumericVector lead(deletions);
  for (Index i = 0; i < deletions; ++i) {
    const Index candidate = standings.best(i);
    best[i] = candidate == lmvet::Standings::kNobody ? NA_INTEGER : static_cast<int>(candidate + 1);
    lead[i] = or_na(standings.lead(i));
  }
  return Rcpp::List::create(Rcpp::Named("best") = best, Rcpp::Named("lead") = lead,
                            Rcpp::Named("scores") = with_na(standings.scores(), executor));
}

// `input` holds one model.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_coefficients_without(const Rcpp::List& input,
                                             const Rcpp::IntegerVector& group, int threads) {
  const lmvet::Executor executor = lmvet::r_executor(threads);
  const lmvet::Batch batch = lmvet::read_batches(input).front();
  if (group.size() > 0) {
    const lmvet::Reduced fit = lmvet::refit_without(batch, from_zero(group), executor).front();
    return with_na(fit.coefficients.transpose(), executor);
  }
  lmvet::Fit fit = lmvet::fit_model(batch, true, executor);
  const lmvet::RowOutput rows{fit.residuals.data(), fit.leverages.data(), fit.basis.data()};
  const lmvet::RowDeletion deletion(batch.design, batch.models.front(), fit.triangle, fit.solution,
                                    rows, executor);
  return with_na(deletion.coefficients_without(), executor);
}

// Zero where no coefficient was estimated.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_largest_moves(const Rcpp::NumericMatrix& without,
                                      const Rcpp::NumericVector& estimates,
                                      const Rcpp::NumericVector& errors) {
  return lmvet::to_r(lmvet::largest_moves(
      lmvet::matrix_view(without), lmvet::vector_view(estimates), lmvet::vector_view(errors)));
}
