// How many models a search space holds, and which.
#pragma once

#include "runtime/executor.h"
#include "search/space.h"

namespace lmvet {

// Both need a space of at most kMostTerms terms.
double count_models(const SearchSpace& space, const Executor& executor);
std::vector<Indices> list_models(const SearchSpace& space);

}  // namespace lmvet
