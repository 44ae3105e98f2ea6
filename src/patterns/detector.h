// The detectors. Each looks at a fit, reports the strongest case of its pattern that the fit has
// not yet repaired, and says how to repair it. To add one, declare it here and list it in
// diagnosis.cpp.
#pragma once

#include <cmath>

#include "patterns/refit.h"

namespace lmvet::patterns {

using Detector = Finding (*)(const Problem& problem, const Refit& fit);

Finding find_curvature(const Problem& problem, const Refit& fit);
Finding find_interaction(const Problem& problem, const Refit& fit);
Finding find_funnel(const Problem& problem, const Refit& fit);
Finding find_serial(const Problem& problem, const Refit& fit);
Finding find_outliers(const Problem& problem, const Refit& fit);
Finding find_nonnormal(const Problem& problem, const Refit& fit);

// Influence has no test of its own: it says what the verdict on outliers means for the model as
// given. Rows of leverage 1 are a second finding.
Findings find_influence(const Problem& problem, const Refit& given, const Finding& outliers);

// False when a finding cannot be flagged, so that work on its repair can be spared.
inline bool is_promising(const Problem& problem, const Finding& finding) {
  return finding.substantial && finding.log_p <= std::log(problem.settings.alpha);
}

}  // namespace lmvet::patterns
