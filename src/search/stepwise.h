// Stepwise selection, by the rules of R's step().
#pragma once

#include "search/problem.h"
#include "search/space.h"

namespace lmvet {

enum class Direction { kBoth, kBackward, kForward };

// The models along the path, the start first. Each lists its terms as update() would order them.
std::vector<Indices> walk_stepwise(const SearchSpace& space, const Problem& problem,
                                   Direction direction, const Executor& executor);

}  // namespace lmvet
