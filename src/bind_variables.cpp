// Scans and conversions of R vectors that would be slow in R.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "binding.h"

using lmvet::Index;

// Whether each variable is numeric with no missing or infinite value. One threaded scan spares
// clean data the slower checks that say what is wrong.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_all_finite(const Rcpp::List& variables, int threads) {
  Rcpp::LogicalVector finite(variables.size());
  int* result = finite.begin();
  std::vector<Eigen::Map<const lmvet::Vector>> doubles;
  double cells = 0;
  for (R_xlen_t j = 0; j < variables.size(); ++j) {
    SEXP values = variables[j];
    const R_xlen_t size = Rf_xlength(values);
    const bool is_double = TYPEOF(values) == REALSXP;
    doubles.emplace_back(is_double ? REAL_RO(values) : nullptr, is_double ? size : 0);
    cells += static_cast<double>(doubles.back().size());
    const int* integers = TYPEOF(values) == INTSXP ? INTEGER_RO(values) : nullptr;
    result[j] = static_cast<int>(
        is_double || (integers != nullptr &&
                      std::find(integers, integers + size, NA_INTEGER) == integers + size));
  }
  lmvet::r_executor(threads).for_each(variables.size(), 4 * cells, [&](Index j) {
    if ((doubles[j] * 0).sum() != 0) result[j] = 0;
  });
  return finite;
}

// Where `x` is in the pool, or else the next free position.
// [[Rcpp::export(rng = false)]]
int cpp_pool_position(const Rcpp::List& pool, SEXP x) {
  constexpr int kAsIdentical = 16;  // the defaults of identical()
  int position = 0;
  while (position < pool.size() && R_compute_identical(pool[position], x, kAsIdentical) == FALSE) {
    ++position;
  }
  return position + 1;
}

// An integer64 vector keeps its bits in doubles, and its NA is the lowest integer.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_from_integer64(const Rcpp::NumericVector& bits) {
  Rcpp::NumericVector values(bits.size());
  std::transform(bits.begin(), bits.end(), values.begin(), [](double stored) {
    std::int64_t value = 0;
    std::memcpy(&value, &stored, sizeof value);
    return value == std::numeric_limits<std::int64_t>::min() ? NA_REAL : static_cast<double>(value);
  });
  return values;
}
