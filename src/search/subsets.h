// The exact best subsets of a search space, by branch and bound.
#pragma once

#include "search/problem.h"
#include "search/space.h"

namespace lmvet {

struct BestSubsets {
  std::vector<Indices> models;  // the best first; none unless the search finished
  double nodes = 0;
  bool finished = false;
};

// Gives up past `most_nodes`. Neither the models nor the node count depends on the threads.
BestSubsets find_best_subsets(const SearchSpace& space, const Problem& problem, Index top,
                              double most_nodes, const Executor& executor);

}  // namespace lmvet
