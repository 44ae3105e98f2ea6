// Whether one model is a special case of another, decided by column spaces and not by names.
#pragma once

#include "least_squares/solution.h"

namespace lmvet {

// True when `outer` can reproduce every mean that `inner` can, offsets included. Both pick
// columns of `triangle`; their responses are not looked at.
bool is_nested(const Triangle& triangle, const Model& inner, const Model& outer, Index outer_rank,
               const Executor& executor);

}  // namespace lmvet
