#include "patterns/added_columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "patterns/algebra.h"
#include "patterns/ordering.h"
#include "runtime/distributions.h"

namespace lmvet::patterns {
namespace {

// How many columns can be tested in a few milliseconds.
double affordable_columns(const Refit& fit) {
  return 2e7 / static_cast<double>(fit.rows() * (fit.rank() + 20));
}

}  // namespace

AddedColumns::AddedColumns(const Problem& problem, const Refit& fit, Columns added)
    : columns(std::move(added)) {
  const Index width = columns.width;
  Matrix gram = Matrix::Zero(width, width + 1), sums = Matrix::Zero(fit.rank(), width), block;
  for_each_block(problem, [&](Index first, Index count) {
    block.resize(count, width + 1);
    fit.transform(columns, first, block.leftCols(width));
    block.col(width) = fit.residuals.segment(first, count);
    gram += cross(block.leftCols(width), block);
    sums += fit.cross_regressors(first, block.leftCols(width));
  });
  const Matrix spanned = fit.to_coordinates(sums);
  // A column counts as spanned when what is left of it could be rounding error.
  const double tolerance = 1e-9 + 1e-13 * fit.solution.condition;
  const Cholesky factor(gram.leftCols(width) - cross(spanned, spanned),
                        tolerance * gram.diagonal());
  const Vector effects = factor.forward(gram.col(width));
  df = static_cast<double>(factor.rank());
  df_left = fit.df - df;
  share = std::min(effects.squaredNorm(), 1 - 1e-13);
  coefficients = factor.backward(effects);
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

Columns AddedColumns::combined() const {
  return {1, [all = columns, factors = coefficients](Index first, Eigen::Ref<Matrix> block) {
            constexpr Index kStep = 248;
            Matrix part;
            for (Index done = 0; done < block.rows(); done += kStep) {
              part.resize(std::min(kStep, block.rows() - done), all.width);
              all.fill(first + done, part);
              block.col(0).segment(done, part.rows()).noalias() = part * factors;
            }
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
