#include "patterns/group_sums.h"

#include "runtime/stretches.h"

namespace lmvet::patterns {

std::vector<Matrix> sum_by_group(const std::vector<const Axis*>& axes, Index rows,
                                 const Columns& columns, const Executor& executor) {
  Indices starts{0};
  for (const Axis* axis : axes) starts.push_back(starts.back() + axis->groups());
  const auto add = [&](Matrix& sums, Index first, Index count) {
    Matrix block(count, columns.width);
    columns.fill(first, block);
    for (Index k = 0; k < count_of(axes); ++k) {
      for (Index j = 0; j < columns.width; ++j) {
        axes[k]->add_by_group(first, count, &block(0, j), &sums(starts[k], j));
      }
    }
  };
  const auto flops = static_cast<double>(20 + 10 * columns.width * count_of(axes));
  const Matrix all = Stretches(rows, flops, executor)
                         .sum_blocks<Matrix>(Matrix::Zero(starts.back(), columns.width), add);
  std::vector<Matrix> sums(axes.size());
  for (Index k = 0; k < count_of(axes); ++k) {
    sums[k] = all.middleRows(starts[k], starts[k + 1] - starts[k]);
  }
  return sums;
}

}  // namespace lmvet::patterns
