// The second pass over the data: residuals, leverages and leave-one-out errors.
#pragma once

#include <vector>

#include "least_squares/solution.h"

namespace lmvet {

// Sums over the rows of positive weight. Those of disjoint rows add.
struct RowSums {
  double press = 0;           // squared leave-one-out errors
  double weighted_press = 0;  // the same, times the weights
  double leverage_one = 0;    // rows that have no such error
};

// Where to write a model's values for each row; null for those not wanted.
struct RowOutput {
  double* residuals = nullptr;  // unweighted
  double* leverages = nullptr;  // exactly 1 when within the solution's tolerance of it
  double* basis = nullptr;      // rows by rank, by column: the orthonormal Q of the weighted design
};

// `outputs` is empty, or has one element for each of the batch's models.
std::vector<RowSums> pass_rows(const Batch& batch, const std::vector<Solution>& solutions,
                               const std::vector<RowOutput>& outputs, const Executor& executor);

}  // namespace lmvet
