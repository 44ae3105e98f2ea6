// The triangle of some models, taken from that of a wider batch instead of from the data.
#pragma once

#include <optional>

#include "least_squares/triangle.h"

namespace lmvet {

// `triangle` is that of `wide`. `joint` holds the models of `wide` and then all the candidates, of
// which `narrow` is one batch. There is no result if `narrow` has a column that `wide` lacks.
std::optional<Triangle> project(const Triangle& triangle, const Batch& wide, const Batch& joint,
                                const Batch& narrow, const Executor& executor);

}  // namespace lmvet
