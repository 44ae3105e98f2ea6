// One p-value from the tests of several candidates: their weighted harmonic mean (Wilson, 2019).
// Where candidates are unrelated it is close to Bonferroni's bound; where they are nearly the same
// test, it does not charge for them twice.
#pragma once

#include <algorithm>
#include <cmath>

#include "patterns/finding.h"

namespace lmvet::patterns {

inline double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

class Pool {
 public:
  // Priors sum to at most 1. Returns whether this candidate is the strongest so far.
  bool add(double log_p, double prior) {
    const double weighted = std::log(prior) - log_p;
    evidence_ = log_sum(evidence_, weighted);
    total_prior_ += prior;
    if (!(weighted > best_ + kTie)) return false;
    best_ = weighted;
    best_prior_ = prior;
    return true;
  }

  // Chance alone lets the other candidates add about their prior times log(sum) to the sum.
  void report(Finding& finding) const {
    const double chance = (total_prior_ - best_prior_) * std::max(evidence_, 0.0);
    finding.evidence = evidence_ + std::log1p(-chance * std::exp(-evidence_));
    finding.log_p = -finding.evidence;
  }

 private:
  double evidence_ = -kInfinity;
  double best_ = -kInfinity;
  double total_prior_ = 0;
  double best_prior_ = 0;
};

}  // namespace lmvet::patterns
