// The geometry behind the simultaneous intervals of Berk, Brown, Buja, Zhang and Zhao (2013).
//
// Each coefficient of each model has a direction in the span of all the columns, and its t
// statistic is the error's length in that span times the cosine between the two. The length has
// an F distribution, so only the largest cosine is left to simulate.
#pragma once

#include <vector>

#include "least_squares/solution.h"

namespace lmvet {

// For each of `draws` random directions in the span of `largest`, the largest absolute cosine
// with any coefficient of any of `models`. The draws are the same in every call.
Vector largest_cosines(const Triangle& triangle, const Solution& largest,
                       const std::vector<Model>& models, Index draws, const Executor& executor);

}  // namespace lmvet
