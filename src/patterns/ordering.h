// Sorting and selection in time linear in the rows.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/matrix.h"

namespace lmvet::patterns {

// Positions from the smallest value to the largest.
std::vector<std::uint32_t> ascending(const Vector& values);

// Positions of the `count` largest values, the largest first.
Indices largest(const Vector& values, Index count);

// The upper of the two middle values when their number is even.
double median(Vector values);

}  // namespace lmvet::patterns
