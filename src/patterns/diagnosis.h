// Runs the detectors on one model and decides which patterns are causes.
#pragma once

#include <vector>

#include "patterns/finding.h"
#include "patterns/problem.h"

namespace lmvet::patterns {

// At least one finding for each pattern, in the order of `Pattern`. Their p-values share one error
// budget. An axis one past the predictors is the fitted values.
Findings diagnose(const Design& design, const Model& model, std::vector<const Axis*> predictors,
                  const Settings& settings, const Executor& executor);

}  // namespace lmvet::patterns
