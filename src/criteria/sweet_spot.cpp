#include "criteria/sweet_spot.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

namespace lmvet {

std::vector<std::ptrdiff_t> unbeaten(const std::vector<Standing>& candidates, double bic_gap,
                                     double loo_gain) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<std::ptrdiff_t> by_bic(candidates.size());
  std::iota(by_bic.begin(), by_bic.end(), 0);
  std::sort(by_bic.begin(), by_bic.end(),
            [&](auto a, auto b) { return candidates[a].bic < candidates[b].bic; });

  // Those clearly better than a candidate come before it, so a running minimum settles each pair.
  std::vector<std::ptrdiff_t> standing;
  auto better = by_bic.begin();
  double lowest_loo = kInfinity;
  for (const auto position : by_bic) {
    const Standing& own = candidates[position];
    for (; candidates[*better].bic < own.bic - bic_gap; ++better) {
      const double loo = candidates[*better].loo;
      lowest_loo = std::min(lowest_loo, std::isnan(loo) ? -kInfinity : loo);
    }
    if (better == by_bic.begin() || lowest_loo >= (1 - loo_gain) * own.loo) {
      standing.push_back(position);
    }
  }

  // Two codings of one model differ by rounding alone, and then the first one given stands.
  const auto key = [&](std::ptrdiff_t i) {
    return std::make_tuple(candidates[i].size, std::round(candidates[i].bic * 1e6), i);
  };
  std::sort(standing.begin(), standing.end(), [&](auto a, auto b) { return key(a) < key(b); });
  return standing;
}

}  // namespace lmvet
