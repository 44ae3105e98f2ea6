// Sums within the groups of axes.
#pragma once

#include <vector>

#include "patterns/finding.h"

namespace lmvet::patterns {

// For each axis, a row for each group with the sum of each of the columns.
std::vector<Matrix> sum_by_group(const std::vector<const Axis*>& axes, Index rows,
                                 const Columns& columns, const Executor& executor);

}  // namespace lmvet::patterns
