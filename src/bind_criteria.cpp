#include <Rcpp.h>

#include "criteria/criteria.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_q_score(const Rcpp::NumericVector& n, const Rcpp::NumericVector& rss,
                                const Rcpp::NumericVector& p) {
  Rcpp::NumericVector scores(n.size());
  for (R_xlen_t i = 0; i < n.size(); ++i) scores[i] = lmvet::q_score(n[i], rss[i], p[i]);
  return scores;
}
