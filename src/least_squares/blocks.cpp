#include "least_squares/blocks.h"

#include <cmath>
#include <limits>

namespace lmvet {
namespace {

Index count_chunks(Index rows, Index columns) {
  constexpr Index kFewestRows = 2048;
  constexpr Index kMostChunks = 64;
  constexpr Index kCellsInTriangles = Index{1} << 23;  // each chunk holds one
  const Index most = std::clamp<Index>(kCellsInTriangles / (columns * columns + 1), 2, kMostChunks);
  const Index wanted = std::min(most, rows / std::max(kFewestRows, 4 * columns));
  return wanted < 2 ? 1 : wanted - wanted % 2;
}

// Tiny weights can take tiny values to zero, which would pass for an exact fit or an aliased
// column. NaN gets the model refused instead.
void mark_underflow(Eigen::Ref<Matrix> values, const Vector& roots) {
  for (Index j = 0; j < values.cols(); ++j) {
    const auto sizes = values.col(j).array().abs();
    const bool vanishes = (sizes * roots.array() < std::numeric_limits<double>::min()).all();
    if (vanishes && (sizes > 0 && roots.array() > 0).any()) values.col(j).setConstant(NAN);
  }
}

}  // namespace

Index block_rows(Index columns) {
  constexpr Index kCellsInCache = 24000;
  return padded(std::clamp<Index>(kCellsInCache / (columns + 1), 96, 240));
}

void Block::weigh(const Design& design) {
  if (design.weights == nullptr) return;
  const Vector roots = Eigen::Map<const Vector>(design.weights + first, rows).cwiseSqrt();
  if (roots.maxCoeff() < 1e-10) mark_underflow(values.topRows(rows), roots);
  values.topRows(rows).array().colwise() *= roots.array();
}

Chunks::Chunks(const Design& design, const Executor& executor)
    : design_(design),
      executor_(executor),
      count_(count_chunks(design.rows, count_of(design.columns))) {}

void Chunks::for_each(double flops_per_row, const Executor::Task& task) const {
  executor_.for_each(count_, flops_per_row * static_cast<double>(design_.rows), task);
}

void Chunks::read(Index chunk, const std::function<void(Block&)>& visit) const {
  const Index columns = count_of(design_.columns);
  const Index end = design_.rows * (chunk + 1) / count_;
  Block block;
  for (block.first = design_.rows * chunk / count_; block.first < end; block.first += block.rows) {
    executor_.poll();
    block.rows = std::min(block_rows(columns), end - block.first);
    block.values.resize(padded(block.rows), columns);
    block.values.bottomRows(padded(block.rows) - block.rows).setZero();
    for (Index j = 0; j < columns; ++j) {
      design_.fill(j, block.first, block.rows, block.values.col(j).data());
    }
    visit(block);
  }
}

}  // namespace lmvet
