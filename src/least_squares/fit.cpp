#include "least_squares/fit.h"

#include <cmath>

#include "runtime/memory.h"

namespace lmvet {

std::vector<Solution> solve_batch(const Batch& batch, const Triangle& triangle, Accuracy accuracy,
                                  const Executor& executor) {
  const Index models = count_of(batch.models);
  std::vector<Solution> solutions(models);
  const double flops = static_cast<double>(models) * std::pow(triangle.r.cols(), 3);
  executor.for_each(models, flops, [&](Index m) {
    solutions[m] = solve(triangle, batch.models[m], batch.models[m].tolerance, executor);
  });
  for (Index m = 0; m < models; ++m) {
    if (needs_refinement(solutions[m], triangle.rows, accuracy)) {
      refine(batch.design, batch.models[m], solutions[m], executor);
    }
  }
  return solutions;
}

Fit fit_model(const Batch& batch, bool with_basis, const Executor& executor) {
  const Index rows = batch.design.rows;
  Fit fit;
  fit.triangle = triangularize(batch.design, executor);
  const auto solutions = solve_batch(batch, fit.triangle, Accuracy::kScores, executor);
  fit.solution = solutions[0];
  fit.residuals = long_array(rows);
  fit.leverages = long_array(rows);
  if (with_basis) fit.basis = long_array<Matrix>(rows, fit.solution.rank());
  pass_rows(batch, solutions, {{fit.residuals.data(), fit.leverages.data(), fit.basis.data()}},
            executor);
  return fit;
}

}  // namespace lmvet
