// What a worker learns from a partition's raw values.
#include <string>

#include "binding.h"
#include "partitions/fingerprint.h"
#include "partitions/recurrence.h"

namespace {

using lmvet::Fingerprint;

// Adds the `rows` values of `column` that start at `first`.
void add_values(Fingerprint& fingerprint, SEXP column, std::size_t first) {
  if (TYPEOF(column) == REALSXP) {
    const double* values = REAL(column) + first;
    fingerprint.add_column([values](std::size_t i) { return Fingerprint::word(values[i]); });
  } else if (TYPEOF(column) == STRSXP) {
    const SEXP* texts = STRING_PTR_RO(column) + first;
    fingerprint.add_column([texts](std::size_t i) {
      return texts[i] == NA_STRING ? 1 : Fingerprint::word(CHAR(texts[i]));
    });
  } else if (TYPEOF(column) == INTSXP || TYPEOF(column) == LGLSXP) {
    const int* values = INTEGER(column) + first;
    fingerprint.add_column([values](std::size_t i) { return std::uint32_t(values[i]); });
  }
}

// By label, since the codes may follow the order of the rows.
void add_labels(Fingerprint& fingerprint, const Rcpp::IntegerVector& codes) {
  const Rcpp::CharacterVector levels = codes.attr("levels");
  std::vector<std::uint64_t> words;
  for (const auto& level : levels) words.push_back(Fingerprint::word(CHAR(level)));
  fingerprint.add_column([&words, values = codes.begin()](std::size_t i) {
    return values[i] >= 1 && values[i] <= lmvet::count_of(words) ? words[values[i] - 1] : 1;
  });
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::string cpp_fingerprint(const Rcpp::List& columns, int rows) {
  Fingerprint fingerprint(rows);
  for (SEXP column : columns) {
    if (Rf_isFactor(column) && Rf_xlength(column) == rows) {
      add_labels(fingerprint, column);
      continue;
    }
    for (R_xlen_t first = 0; rows > 0 && first + rows <= Rf_xlength(column); first += rows) {
      add_values(fingerprint, column, first);
    }
  }
  return std::to_string(fingerprint.digest());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_recurrence(const Rcpp::NumericVector& points, const Rcpp::NumericVector& weights,
                          int size) {
  const lmvet::Recurrence recurrence =
      lmvet::orthogonal_recurrence(lmvet::vector_view(points), lmvet::vector_view(weights), size);
  return Rcpp::List::create(Rcpp::Named("centres") = recurrence.centres,
                            Rcpp::Named("spreads") = recurrence.spreads);
}
