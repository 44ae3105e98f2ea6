// The best models met so far.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "search/problem.h"
#include "search/space.h"

namespace lmvet {

struct Ranked {
  // Ties go to the model with fewer terms, then to the one with earlier terms.
  bool beats(const Ranked& other) const {
    if (std::abs(loss - other.loss) > kTie * loss) return loss < other.loss;
    if (terms.count() != other.terms.count()) return terms.count() < other.terms.count();
    return list_of(terms) < list_of(other.terms);
  }

  TermSet terms;
  double loss;
};

class Leaders {
 public:
  explicit Leaders(Index places) : places_(places) {}

  // No model with a higher loss can join.
  double cutoff() const { return cutoff_; }

  // Returns whether the model joined.
  bool offer(const Ranked& model) {
    if (!(model.loss <= cutoff_)) return false;
    auto place = models_.end();
    while (place != models_.begin() && model.beats(*(place - 1))) --place;
    if (place - models_.begin() == places_) return false;
    models_.insert(place, model);
    if (count_of(models_) > places_) models_.pop_back();
    if (count_of(models_) == places_) cutoff_ = models_.back().loss * (1 + kTie);
    return true;
  }

  const std::vector<Ranked>& models() const { return models_; }

 private:
  Index places_;
  std::vector<Ranked> models_;
  double cutoff_ = 1e250;  // finite, so that a discount of zero still rules a model out
};

}  // namespace lmvet
