// Both passes together, for data that are all in memory.
#pragma once

#include <vector>

#include "least_squares/refinement.h"
#include "least_squares/row_pass.h"

namespace lmvet {

// Every model's solution, refined where `accuracy` calls for it.
std::vector<Solution> solve_batch(const Batch& batch, const Triangle& triangle, Accuracy accuracy,
                                  const Executor& executor);

// One model with its values for each row.
struct Fit {
  Triangle triangle;
  Solution solution;
  Vector residuals;  // unweighted
  Vector leverages;
  Matrix basis;  // as RowOutput::basis; empty unless asked for
};

// `batch` holds one model.
Fit fit_model(const Batch& batch, bool with_basis, const Executor& executor);

}  // namespace lmvet
