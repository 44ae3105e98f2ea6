// How far each row lies from the bulk of the predictors. It never looks at the response.
#pragma once

#include "patterns/refit.h"

namespace lmvet::patterns {

Vector measure_remoteness(const Problem& problem, const Refit& given);

// Weights of 1 for all but about the quarter of the rows with the largest `sizes`. Tied rows stay
// in together.
Vector central_rows(const Vector& sizes);

}  // namespace lmvet::patterns
