#include "least_squares/triangle.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "least_squares/blocks.h"

namespace lmvet {
namespace {

void count_weights(Triangle& triangle, const Design& design, const Block& block) {
  if (design.weights == nullptr) {
    triangle.rows += static_cast<double>(block.rows);
    triangle.sum_weights += static_cast<double>(block.rows);
    return;
  }
  double sum_logs = 0;
  for (Index i = block.first; i < block.first + block.rows; ++i) {
    if (design.weights[i] == 0) continue;
    triangle.rows += 1;
    triangle.sum_weights += design.weights[i];
    sum_logs += std::log(design.weights[i]);
  }
  triangle.sum_log_weights += sum_logs;
}

}  // namespace

void Triangle::merge(const Triangle& other, const Executor& executor) {
  const Index columns = r.cols();
  r.transposeInPlace();  // the kernel stores it by row
  for (Index first = 0; first < columns; first += block_rows(columns)) {
    executor.poll();
    const Index width = columns - first;
    const Index height = std::min(block_rows(columns), width);
    Matrix block = Matrix::Zero(padded(height), width);
    block.topRows(height) = other.r.block(first, first, height, width);
    kernels::absorb_block(&r(first, first), columns, block.data(), block.rows(), width);
  }
  r.transposeInPlace();
  rows += other.rows;
  sum_weights += other.sum_weights;
  sum_log_weights += other.sum_log_weights;
}

Triangle triangularize(const Design& design, const Executor& executor) {
  const Index columns = count_of(design.columns);
  const auto squared = static_cast<double>(columns * columns);
  const Chunks chunks(design, executor);
  std::vector<Triangle> parts(chunks.count());
  chunks.for_each(2 * squared + 50, [&](Index chunk) {
    Triangle part(columns);
    chunks.read(chunk, [&](Block& block) {
      block.weigh(design);
      count_weights(part, design, block);
      kernels::absorb_block(part.r.data(), columns, block.values.data(), block.values.rows(),
                            columns);
    });
    part.r.transposeInPlace();
    parts[chunk] = std::move(part);
  });
  for (Index gap = 1; gap < chunks.count(); gap *= 2) {
    const Index pairs = (chunks.count() + gap - 1) / (2 * gap);
    executor.for_each(pairs, squared * static_cast<double>(columns * pairs), [&](Index pair) {
      parts[2 * gap * pair].merge(parts[2 * gap * pair + gap], executor);
    });
  }
  return std::move(parts[0]);
}

}  // namespace lmvet
