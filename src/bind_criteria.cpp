#include "binding.h"
#include "criteria/criteria.h"
#include "criteria/sweet_spot.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_q_score(const Rcpp::NumericVector& n, const Rcpp::NumericVector& rss,
                                const Rcpp::NumericVector& p) {
  Rcpp::NumericVector scores(n.size());
  for (R_xlen_t i = 0; i < n.size(); ++i) scores[i] = lmvet::q_score(n[i], rss[i], p[i]);
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_unbeaten(const Rcpp::NumericVector& size, const Rcpp::NumericVector& bic,
                                 const Rcpp::NumericVector& loo, double bic_gap, double loo_gain) {
  std::vector<lmvet::Standing> candidates;
  candidates.reserve(size.size());
  for (R_xlen_t i = 0; i < size.size(); ++i) candidates.push_back({size[i], bic[i], loo[i]});
  return lmvet::to_r(lmvet::unbeaten(candidates, bic_gap, loo_gain));
}
