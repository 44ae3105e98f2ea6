// One model to be diagnosed, with all that stays the same while repairs are tried.
#pragma once

#include <vector>

#include "least_squares/design.h"
#include "patterns/axis.h"
#include "runtime/stretches.h"

namespace lmvet::patterns {

// The least effects worth a flag; ?residual_patterns gives their units.
struct Floors {
  double share, spread_ratio, correlation, distance, shift, misfit;
};

struct Settings {
  double alpha;
  Floors floors;
  bool ordered;  // the user chose the order of the rows
};

struct Problem {
  Index rows() const { return batch.design.rows; }
  const Model& model() const { return batch.models[0]; }
  const Axis& axis(Index position) const { return *axes[position]; }
  std::vector<const Axis*> axes_at(const Indices& positions) const {
    std::vector<const Axis*> picked(positions.size());
    for (Index k = 0; k < count_of(positions); ++k) picked[k] = axes[positions[k]];
    return picked;
  }
  bool is_fitted(Index position) const { return position == predictors; }

  // With many rows for each coefficient, the correlations among residuals no longer matter. The
  // checks then do without an orthonormal basis, which would be as large as the design.
  bool is_tall() const { return rows() > 2000 && rows() > 50 * count_of(model().predictors); }

  // With this many rows any effect that reaches its floor is beyond doubt.
  bool is_ample() const { return rows() > 10000; }

  // For a loop over the rows that costs about `flops` in each.
  Stretches stretches(Index flops) const { return {rows(), static_cast<double>(flops), executor}; }

  Batch batch;                    // of this model alone; no weight is zero
  std::vector<const Axis*> axes;  // the predictors, then any fitted values
  Index predictors = 0;
  Vector remoteness;  // of each row from the bulk of the predictors
  Settings settings;
  const Executor& executor;
};

}  // namespace lmvet::patterns
