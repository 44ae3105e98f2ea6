// Selection repeated on resamples of the rows.
#pragma once

#include <cstdint>
#include <vector>

#include "search/problem.h"

namespace lmvet {

// How often each row is drawn. It depends on the seed alone, on every platform.
class Resample {
 public:
  Resample(std::uint64_t seed, Index rows, Index size, bool replace);

  // As if the design held each row as often as it was drawn.
  Triangle triangle(const Design& design, const Executor& executor) const;

  double sum(const double* values) const;

 private:
  std::vector<double> counts_;
  Index size_;
};

// The position of the candidate with the lowest criterion, the earliest of those tied; -1 when
// all fit exactly. `log_slopes` holds, for each candidate, null or each row's log Jacobian.
Index best_candidate(const std::vector<Batch>& batches,
                     const std::vector<const double*>& log_slopes, const Resample& resample,
                     Criterion criterion, const Executor& executor);

}  // namespace lmvet
