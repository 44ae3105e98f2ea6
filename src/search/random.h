// Random numbers for worker threads. The standard fixes this engine's output, but not that of its
// distributions, so those are written out.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "runtime/matrix.h"

namespace lmvet {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }

  // From 0 to `count` - 1.
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  // By Box and Muller's method.
  double normal() {
    constexpr double kTwoPi = 6.283185307179586477;
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(kTwoPi * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace lmvet
