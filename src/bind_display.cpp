#include <Rcpp.h>

#include "display/summaries.h"

namespace {

lmvet::Scatter scatter_view(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y) {
  if (x.size() != y.size()) Rcpp::stop("x and y differ in length");
  return {x.begin(), y.begin(), x.size()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_thin_scatter(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y, int cells) {
  lmvet::Thinned thinned = lmvet::thin_scatter(scatter_view(x, y), cells);
  for (int& row : thinned.rows) ++row;
  return Rcpp::List::create(Rcpp::Named("rows") = thinned.rows,
                            Rcpp::Named("counts") = thinned.counts);
}

// A row per bin: count, x, y, spread.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_bin_scatter(const Rcpp::NumericVector& x, const Rcpp::NumericVector& y,
                                    const std::vector<double>& edges) {
  const std::vector<lmvet::Bin> bins = lmvet::bin_scatter(scatter_view(x, y), edges);
  Rcpp::NumericMatrix table(static_cast<int>(bins.size()), 4);
  for (int k = 0; k < table.nrow(); ++k) {
    table(k, 0) = bins[k].count;
    table(k, 1) = bins[k].x;
    table(k, 2) = bins[k].y;
    table(k, 3) = bins[k].spread;
  }
  return table;
}

// The run's first and last position.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_longest_run(const Rcpp::NumericVector& values, bool alternating) {
  const lmvet::Run run = lmvet::longest_run(values.begin(), values.size(), alternating);
  return {static_cast<int>(run.first + 1), static_cast<int>(run.first + run.length)};
}
