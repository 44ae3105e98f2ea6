#include "least_squares/refinement.h"

#include <cmath>
#include <limits>
#include <vector>

#include "least_squares/blocks.h"
#include "runtime/simd.h"

namespace lmvet {
namespace {

// A sum that keeps its rounding errors (Ogita, Rump and Oishi's Dot2).
struct WideSum {
  double high = 0;
  double low = 0;

  void add(double value) {
    const double sum = high + value;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (value - taken);
    high = sum;
  }

  void add_product(double a, double b) {
    const double product = a * b;
    low += std::fma(a, b, -product);
    add(product);
  }

  void add_product(double a, const WideSum& b) {
    add_product(a, b.high);
    low += a * b.low;
  }

  double value() const { return high + low; }
};

// `sums` has the gradient and then the rss.
void add_block(const Block& block, const double* weights, const Model& model,
               const Solution& solution, std::vector<WideSum>& sums) {
  const Index rows = block.rows;
  const Index rank = solution.rank();
  const auto column = [&](Index j) { return block.values.data() + j * block.values.rows(); };
  const double* coefficients = solution.coefficients.data();
  std::vector<WideSum> residuals(rows);
  simd::dispatch([&] {
    const auto add_column = [&](const double* values, double factor) {
      for (Index i = 0; i < rows; ++i) residuals[i].add_product(factor, values[i]);
    };
    add_column(column(model.response), 1);
    if (model.offset != kNoColumn) add_column(column(model.offset), -1);
    for (Index k = 0; k < rank; ++k) add_column(column(solution.columns[k]), -coefficients[k]);
    for (Index i = 0; i < rows; ++i) {
      WideSum weighted;
      weighted.add_product(weights != nullptr ? weights[block.first + i] : 1, residuals[i]);
      sums[rank].add(weighted.value() * residuals[i].value());
      for (Index k = 0; k < rank; ++k)
        sums[k].add_product(column(solution.columns[k])[i], weighted);
    }
  });
}

}  // namespace

bool needs_refinement(const Solution& solution, double rows, Accuracy accuracy) {
  constexpr double kCheapCells = 2e4;
  if (static_cast<double>(solution.rank()) >= rows || !std::isfinite(solution.rss)) return false;
  // The rss loses a digit for each one by which the terms outweigh the residual.
  if (solution.magnitude > 1e6 * solution.residual_norm || solution.condition > 1e6) return true;
  return accuracy == Accuracy::kCoefficients &&
         (solution.condition > 100 || rows * static_cast<double>(solution.rank()) < kCheapCells);
}

Misfit measure_misfit(const Design& design, const Model& model, const Solution& solution,
                      const Executor& executor) {
  const Index rank = solution.rank();
  const Chunks chunks(design, executor);
  std::vector<std::vector<WideSum>> parts(chunks.count());
  chunks.for_each(40.0 * static_cast<double>(rank + 1), [&](Index chunk) {
    parts[chunk].resize(rank + 1);
    chunks.read(chunk, [&](const Block& block) {
      add_block(block, design.weights, model, solution, parts[chunk]);
    });
  });
  Vector totals(rank + 1);
  for (Index k = 0; k <= rank; ++k) {
    WideSum total;
    for (const auto& part : parts) total.add_product(1, part[k]);
    totals[k] = total.value();
  }
  return {totals.head(rank), totals[rank]};
}

bool correct(Solution& solution, const Misfit& misfit) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  const Vector shift = solution.r_inverse.transpose().lazyProduct(misfit.gradient);
  const Vector step = solution.r_inverse.lazyProduct(shift);
  // Products of the data can overflow or vanish where the reflections did not.
  if (!step.allFinite() || !std::isfinite(misfit.rss) || solution.magnitude < 1e-130) return false;
  solution.coefficients += step;
  solution.rss = std::max(0.0, misfit.rss - shift.squaredNorm());
  solution.residual_norm = std::sqrt(solution.rss);
  // Each step shrinks the error by about the condition times epsilon.
  const double left = 100 * solution.condition;
  return (left * step.array().abs() > solution.coefficients.array().abs()).any() &&
         shift.norm() > kEpsilon * kEpsilon * solution.magnitude;
}

void refine(const Design& design, const Model& model, Solution& solution,
            const Executor& executor) {
  constexpr int kMostSteps = 3;
  for (int step = 0; step < kMostSteps; ++step) {
    if (!correct(solution, measure_misfit(design, model, solution, executor))) return;
  }
}

}  // namespace lmvet
