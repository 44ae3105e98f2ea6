// How far each row lies from the bulk of the predictors. It never looks at the response.
#pragma once

#include "patterns/refit.h"

namespace lmvet::patterns {

Vector measure_remoteness(const Problem& problem, const Refit& given);

// Weights of 1 for `share` of the rows, those with the smallest `sizes`, and for their ties.
Vector central_rows(const Vector& sizes, double share = 0.75);

}  // namespace lmvet::patterns
