// What leaving out one row would show, from its weighted residual and its leverage. Both measures
// are NaN for a row of leverage 1.
#pragma once

#include <cmath>
#include <limits>

namespace lmvet {

inline double studentized_residual(double residual, double leverage, double rss, double df) {
  if (leverage >= 1 || df <= 1) return std::numeric_limits<double>::quiet_NaN();
  const double scaled = residual / std::sqrt(1 - leverage);
  return scaled / std::sqrt(std::fmax(0, rss - scaled * scaled) / (df - 1));
}

inline double cooks_distance(double residual, double leverage, double rss, double df, double rank) {
  if (leverage >= 1) return std::numeric_limits<double>::quiet_NaN();
  const double deleted = residual / (1 - leverage);
  return deleted * deleted / (rss / df) * leverage / rank;
}

}  // namespace lmvet
