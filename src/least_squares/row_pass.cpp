#include "least_squares/row_pass.h"

#include <algorithm>
#include <utility>

#include "least_squares/blocks.h"

namespace lmvet {
namespace {

// Work space for one model on one block. A leverage is the weight times that of the unweighted
// row, so blocks stay unweighted and rows of weight zero keep their residuals.
struct BlockFit {
  BlockFit(Index rows, Index rank) : residuals(rows), leverages(rows), q(rows * rank) {}

  void compute(const Block& block, const Model& model, const Solution& solution) {
    const Index rows = block.values.rows();
    residuals.head(rows) = block.values.col(model.response);
    if (model.offset != kNoColumn) residuals.head(rows) -= block.values.col(model.offset);
    kernels::subtract_columns(block.values.data(), rows, solution.columns.data(), solution.rank(),
                              solution.coefficients.data(), residuals.data());
    kernels::solve_block(block.values.data(), rows, solution.columns.data(), solution.rank(),
                         solution.r.data(), q.data(), leverages.data());
  }

  void add_to(RowSums& sums, const Vector& weights, double tolerance) {
    const Index rows = weights.size();
    auto hat = leverages.head(rows).array();
    hat *= weights.array();
    const auto errors = (residuals.head(rows).array() / (1 - hat)).square();
    if (hat.maxCoeff() < 1 - tolerance && weights.minCoeff() > 0) {
      squared_errors = errors;
    } else {
      hat = (hat < 1 - tolerance).select(hat, 1);
      sums.leverage_one += static_cast<double>((hat == 1).count());
      squared_errors = (hat < 1 && weights.array() > 0).select(errors, 0);
    }
    sums.press += squared_errors.sum();
    sums.weighted_press += squared_errors.dot(weights);
  }

  void write(const RowOutput& output, const Block& block, const Vector& weights, Index rank,
             Index all_rows, const Executor& executor) const {
    if (output.residuals != nullptr) {
      std::copy_n(residuals.data(), block.rows, output.residuals + block.first);
    }
    if (output.leverages != nullptr) {
      std::copy_n(leverages.data(), block.rows, output.leverages + block.first);
    }
    if (output.basis == nullptr) return;
    const Vector roots = weights.cwiseSqrt();
    for (Index k = 0; k < rank; ++k) {
      if (k % 256 == 255) executor.poll();  // the first block touches every page of the basis
      Eigen::Map<Vector>(output.basis + k * all_rows + block.first, block.rows) =
          q.segment(k * block.values.rows(), block.rows).cwiseProduct(roots);
    }
  }

  Vector residuals;
  Vector leverages;
  Vector q;
  Vector squared_errors;
};

}  // namespace

std::vector<RowSums> pass_rows(const Batch& batch, const std::vector<Solution>& solutions,
                               const std::vector<RowOutput>& outputs, const Executor& executor) {
  const Design& design = batch.design;
  const Index models = count_of(batch.models);
  Index widest = 0;
  double flops = 0;
  for (const Solution& solution : solutions) {
    widest = std::max(widest, solution.rank());
    flops += static_cast<double>(solution.rank() * (solution.rank() + 4) + 50);
  }

  const Chunks chunks(design, executor);
  std::vector<std::vector<RowSums>> parts(chunks.count());
  chunks.for_each(flops, [&](Index chunk) {
    parts[chunk].resize(models);
    BlockFit fit(block_rows(count_of(design.columns)), widest);
    Vector weights;
    chunks.read(chunk, [&](const Block& block) {
      if (design.weights != nullptr) {
        weights = Eigen::Map<const Vector>(design.weights + block.first, block.rows);
      } else if (weights.size() != block.rows) {
        weights.setOnes(block.rows);
      }
      for (Index m = 0; m < models; ++m) {
        if (solutions[m].rank() > 100) executor.poll();
        fit.compute(block, batch.models[m], solutions[m]);
        fit.add_to(parts[chunk][m], weights, solutions[m].leverage_tolerance());
        if (!outputs.empty())
          fit.write(outputs[m], block, weights, solutions[m].rank(), design.rows, executor);
      }
    });
  });

  std::vector<RowSums> sums(models);
  for (const auto& part : parts) {
    for (Index m = 0; m < models; ++m) {
      sums[m].press += part[m].press;
      sums[m].weighted_press += part[m].weighted_press;
      sums[m].leverage_one += part[m].leverage_one;
    }
  }
  return sums;
}

}  // namespace lmvet
