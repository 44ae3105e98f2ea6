// Iterative refinement by the corrected seminormal equations (Bjorck, 1987), with residuals and
// sums carried in pairs of doubles.
#pragma once

#include "least_squares/solution.h"

namespace lmvet {

// What must be accurate. Scores need refinement far less often than coefficients do.
enum class Accuracy { kScores, kCoefficients };

bool needs_refinement(const Solution& solution, double rows, Accuracy accuracy);

// What one pass over some rows learns about a solution's error. Those of disjoint rows add.
struct Misfit {
  Vector gradient;  // X'We
  double rss = 0;
};

Misfit measure_misfit(const Design& design, const Model& model, const Solution& solution,
                      const Executor& executor);

// Corrects the coefficients and rss. Returns whether another step would still help.
bool correct(Solution& solution, const Misfit& misfit);

// Measures and corrects until that stops helping.
void refine(const Design& design, const Model& model, Solution& solution, const Executor& executor);

}  // namespace lmvet
