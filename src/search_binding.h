// What the bindings of searches and of their stability share.
#pragma once

#include <optional>

#include "binding.h"
#include "search/problem.h"
#include "search/space.h"
#include "search/stepwise.h"

namespace lmvet {

// A `new_search()` from R. `all` is the one model of its `coding_set()`.
struct Search {
  Search(const Rcpp::List& search, const Model& all);

  SearchSpace space;
  Criterion criterion;
  std::optional<Direction> direction;  // none for a subset search
  double most_nodes = 0;
};

Criterion read_criterion(const std::string& name);

// Each model's terms, counted from 1.
Rcpp::List to_r(const std::vector<Indices>& models);

}  // namespace lmvet
