// Which candidates no other beats both clearly and materially.
#pragma once

#include <cstddef>
#include <vector>

namespace lmvet {

struct Standing {
  double size = 0;
  double bic = 0;
  double loo = 0;  // NaN leaves the decision to BIC
};

// Positions of the unbeaten candidates, the smallest first and ties going to the lower BIC.
std::vector<std::ptrdiff_t> unbeaten(const std::vector<Standing>& candidates, double bic_gap,
                                     double loo_gain);

}  // namespace lmvet
