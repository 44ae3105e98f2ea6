#include "patterns/within_groups.h"

#include <unordered_map>

#include "runtime/memory.h"

namespace lmvet::patterns {

FitWithinGroups::FitWithinGroups(const Problem& problem, const Refit& fit, const Axis& a,
                                 const Axis& b)
    : rows_(problem.rows()),
      stretches_(problem.stretches(50)),
      factor_(a.is_factor() ? a : b),
      other_(a.is_factor() ? b : a) {
  const Index cells = other_.is_factor() ? number_cells() : factor_.groups();
  if (!other_.is_factor()) {
    const auto add = [&](Vector& sums, Index first, Index count) {
      Vector values(count);
      other_.fill(first, count, values.data());
      factor_.add_by_group(first, count, values.data(), sums.data());
    };
    means_ = stretches_.sum_blocks<Vector>(Vector::Zero(cells), add)
                 .cwiseQuotient(factor_.counts().cwiseMax(1));
  }
  // One table for all rows, since a table for each stretch could outgrow the data.
  Eigen::Array2Xd sums = Eigen::Array2Xd::Zero(2, cells);
  for (Index first = 0; first < rows_; first += Stretches::kBlockRows) {
    problem.executor.poll();
    const Index count = std::min(Stretches::kBlockRows, rows_ - first);
    const Block block = read(first, count);
    Vector pulls(count), weights(count);
    fit.write_pulls(first, pulls);
    fit.write_weights(first, weights);
    for (Index i = 0; i < count; ++i) {
      const double value = block.values[i];
      sums.col(block.cells[i]) += Eigen::Array2d(pulls[i], weights[i] * value) * value;
    }
  }
  const auto is_filled = sums.row(1) > 1e-12 * sums.row(1).maxCoeff();
  slopes_ = is_filled.select(sums.row(0) / sums.row(1), 0).transpose();
  share_ = (slopes_.array() * sums.row(0).transpose()).sum();
  df_ = static_cast<double>(is_filled.count());
}

// A product that the model holds leaves only rounding error, which must not be fitted.
Vector FitWithinGroups::fitted() const {
  if (share_ < 1e-12) return Vector::Zero(rows_);
  Vector column = long_array(rows_);
  stretches_.for_each_block([&](Index first, Index count) {
    const Block block = read(first, count);
    for (Index i = 0; i < count; ++i) column[first + i] = block.values[i] * slopes_[block.cells[i]];
  });
  return column;
}

Index FitWithinGroups::number_cells() {
  const Index possible = factor_.groups() * other_.groups();
  if (possible <= rows_) return possible;
  std::unordered_map<Index, int> seen;
  cells_.resize(rows_);
  for (Index i = 0; i < rows_; ++i) {
    const Index cell = factor_.group(i) * other_.groups() + other_.group(i);
    cells_[i] = seen.try_emplace(cell, seen.size()).first->second;
  }
  return count_of(seen);
}

FitWithinGroups::Block FitWithinGroups::read(Index first, Index count) const {
  Block block{factor_.codes(first, count).array() - 1, Vector::Ones(count)};
  if (!other_.is_factor()) {
    other_.fill(first, count, block.values.data());
    for (Index i = 0; i < count; ++i) block.values[i] -= means_[block.cells[i]];
  } else if (cells_.empty()) {
    const auto groups = static_cast<int>(other_.groups());
    block.cells = block.cells.array() * groups + other_.codes(first, count).array() - 1;
  } else {
    block.cells = Eigen::Map<const Eigen::VectorXi>(&cells_[first], count);
  }
  return block;
}

}  // namespace lmvet::patterns
