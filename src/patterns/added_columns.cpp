#include "patterns/added_columns.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "patterns/algebra.h"
#include "patterns/ordering.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"

namespace lmvet::patterns {
namespace {

// How many columns can be tested in a few milliseconds.
double affordable_columns(const Refit& fit) {
  return 2e7 / static_cast<double>(fit.rows() * (fit.rank() + 20));
}

// Taking the freshest column first shows the rank: in any other order, a small pivot can magnify
// rounding error into a column. `lengths` are the squared lengths before any projection.
Eigen::PermutationMatrix<Eigen::Dynamic> freshest_first(Matrix gram, const Vector& lengths) {
  Eigen::PermutationMatrix<Eigen::Dynamic> order(gram.cols());
  order.setIdentity();
  int* columns = order.indices().data();
  const auto staler = [&](int a, int b) {
    return gram(a, a) / (lengths[a] + 1e-300) < gram(b, b) / (lengths[b] + 1e-300);
  };
  for (Index k = 0; k + 1 < gram.cols(); ++k) {
    std::iter_swap(columns + k, std::max_element(columns + k, columns + gram.cols(), staler));
    const Vector pivot = gram.col(columns[k]);
    if (pivot[columns[k]] <= 1e-14 * lengths[columns[k]]) break;
    for (Index j = k + 1; j < gram.cols(); ++j) {
      gram.col(columns[j]) -= pivot[columns[j]] / pivot[columns[k]] * pivot;
    }
  }
  return order;
}

}  // namespace

AddedColumns::AddedColumns(const Problem& problem, const Refit& fit, Columns added)
    : columns(std::move(added)) {
  const Index width = columns.width;
  const auto add = [&](Matrix& sums, Index first, Index count) {
    Matrix block(count, width + 1);
    fit.transform(columns, first, block.leftCols(width));
    if (fit.unit() != 1) block.leftCols(width) *= fit.unit();
    block.col(width) = fit.residuals.segment(first, count);
    sums.topRows(width + 1) += cross_self(block, problem.executor).leftCols(width);
    sums.bottomRows(fit.rank()) += fit.cross_regressors(first, block.leftCols(width));
  };
  const Index height = width + 1 + fit.rank();
  const Matrix sums =
      problem.stretches((width + 10) * height).sum_blocks<Matrix>(Matrix::Zero(height, width), add);
  const auto gram = sums.topRows(width);
  const Matrix spanned = fit.to_coordinates(sums.bottomRows(fit.rank()));
  // A column counts as spanned when what is left of it could be rounding error.
  const double tolerance = 1e-9 + 1e-13 * fit.solution.condition;
  const Vector lengths = gram.diagonal();
  const Matrix left = gram - cross(spanned, spanned);
  const auto order = freshest_first(left, lengths);
  const Cholesky factor(order.transpose() * left * order,
                        order.transpose() * (tolerance * lengths));
  const Vector effects = factor.forward(order.transpose() * sums.row(width).transpose());
  df = static_cast<double>(factor.rank());
  df_left = fit.df - df;
  share = std::min(effects.squaredNorm(), 1 - 1e-13);
  coefficients = order * factor.backward(effects);
}

void AddedColumns::charge(double charged) {
  if (df == 0) return;
  df_left += df - charged;
  df = charged;
}

Finding AddedColumns::finding(double floor) const {
  Finding found;
  found.statistic = share / df / ((1 - share) / df_left);
  found.log_p = distributions::beta_log_upper(share, df / 2, df_left / 2);
  found.evidence = -found.log_p;
  found.effect = std::max(0.0, 1 - (1 - share) * (df + df_left) / df_left);
  found.substantial = found.effect >= floor;
  return found;
}

Columns AddedColumns::combined(const Problem& problem) const {
  Vector column = long_array(problem.rows());
  problem.stretches(20 * columns.width).for_each_block([&](Index first, Index count) {
    Matrix block(count, columns.width);
    columns.fill(first, block);
    column.segment(first, count).noalias() = block * coefficients;
  });
  return stored_column(std::move(column));
}

Columns stored_column(Vector values) {
  return {1, [column = std::make_shared<const Vector>(std::move(values))](
                 Index first, Eigen::Ref<Matrix> block) {
            block.col(0) = column->segment(first, block.rows());
          }};
}

bool can_test_all(const Refit& fit, double columns) { return columns <= affordable_columns(fit); }

Indices shortlist(const Refit& fit, const Vector& shares, double columns_each, double floor) {
  const double most = std::max(3.0, affordable_columns(fit) / columns_each);
  Indices best = largest(shares, static_cast<Index>(most));
  const double least = std::max(floor, shares[best[0]]) / 3;
  while (best.size() > 1 && shares[best.back()] < least) best.pop_back();
  return best;
}

}  // namespace lmvet::patterns
