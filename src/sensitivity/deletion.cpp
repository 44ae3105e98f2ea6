#include "sensitivity/deletion.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "criteria/criteria.h"
#include "runtime/memory.h"
#include "runtime/stretches.h"

namespace lmvet {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// An update that leaves less than this share of what it started from has lost too many digits.
constexpr double kCancellation = 1e-5;

double gaussian_aic(double rss, double rows, double sum_log_weights, Index rank) {
  return aic(gaussian_log_likelihood(rss, rows, sum_log_weights), static_cast<double>(rank + 1));
}

Vector with_aliased(const Vector& values, const Solution& solution, const Model& model) {
  Vector all = Vector::Constant(count_of(model.predictors), kNaN);
  for (Index k = 0; k < solution.rank(); ++k) all[solution.kept[k]] = values[k];
  return all;
}

}  // namespace

std::vector<Reduced> refit_without(const Batch& batch, const Indices& rows,
                                   const Executor& executor) {
  Vector weights = Vector::Ones(batch.design.rows);
  if (batch.design.weights != nullptr) {
    weights = Eigen::Map<const Vector>(batch.design.weights, batch.design.rows);
  }
  for (const Index row : rows) weights[row] = 0;
  Batch reduced = batch;
  reduced.design.weights = weights.data();

  const Triangle triangle = triangularize(reduced.design, executor);
  const std::vector<Solution> solutions =
      solve_batch(reduced, triangle, Accuracy::kScores, executor);
  std::vector<Reduced> fits(solutions.size());
  for (std::size_t m = 0; m < fits.size(); ++m) {
    const Solution& solution = solutions[m];
    const bool saturated = triangle.rows <= static_cast<double>(solution.rank());
    const double rss = solution.is_exact() ? 0 : solution.rss;
    fits[m].aic = saturated
                      ? kNaN
                      : gaussian_aic(rss, triangle.rows, triangle.sum_log_weights, solution.rank());
    fits[m].coefficients = with_aliased(solution.coefficients, solution, batch.models[m]);
  }
  return fits;
}

Indices largest_moves(const Eigen::Ref<const Matrix>& without, const Vector& estimates,
                      const Vector& errors) {
  Indices largest(without.rows(), kNoColumn);
  Vector record = Vector::Constant(without.rows(), -1);
  for (Index k = 0; k < without.cols(); ++k) {
    if (std::isnan(estimates[k])) continue;
    const double per_error = 1 / errors[k];
    for (Index row = 0; row < without.rows(); ++row) {
      const double value = without(row, k);
      const double size =
          std::isnan(value) ? kInfinity : std::abs(value - estimates[k]) * per_error;
      largest[row] = size > record[row] ? k : largest[row];
      record[row] = std::max(record[row], size);
    }
  }
  return largest;
}

RowDeletion::RowDeletion(const Design& design, const Model& model, const Triangle& triangle,
                         const Solution& solution, const RowOutput& rows, const Executor& executor)
    : design_(design),
      model_(model),
      triangle_(triangle),
      solution_(solution),
      rows_(rows),
      executor_(executor),
      column_norms_(solution.r.colwise().stableNorm()),
      aic_at_unit_rss_(
          gaussian_aic(1, triangle.rows - 1, triangle.sum_log_weights, solution.rank())),
      is_exact_(solution.is_exact()) {}

double RowDeletion::aic_without(Index row) const {
  if (is_exact_) return kNaN;
  const double rss = rss_without(row);
  if (needs_refit(row, rss)) return refit(row).aic;
  double aic = rss > 0 ? aic_at_unit_rss_ + (triangle_.rows - 1) * std::log(rss) : kNaN;
  if (design_.weights != nullptr) aic += std::log(weight(row));
  return rows_.leverages[row] == 1 ? aic - 2 : aic;  // a coefficient goes with the row
}

Matrix RowDeletion::coefficients_without() const {
  const Index rank = solution_.rank();
  const Eigen::Map<const Matrix> basis(rows_.basis, design_.rows, rank);
  auto result = long_array<Matrix>(design_.rows, count_of(model_.predictors));
  const Stretches stretches(design_.rows, static_cast<double>(2 * rank * (rank + 10)), executor_);
  stretches.for_each_block([&](Index first, Index count) {
    result.middleRows(first, count).setConstant(kNaN);
    const Matrix directions = solution_.r_inverse * basis.middleRows(first, count).transpose();
    Vector moved(rank);
    for (Index row = first; row < first + count; ++row) {
      if (needs_refit(row, is_exact_ ? solution_.rss : rss_without(row))) {
        result.row(row) = refit(row).coefficients;
        continue;
      }
      const double leverage = rows_.leverages[row];
      if (leverage == 1) {
        moved = drop_direction(directions.col(row - first));
      } else {
        const double pull = std::sqrt(weight(row)) * rows_.residuals[row] / (1 - leverage);
        moved = solution_.coefficients - pull * directions.col(row - first);
      }
      for (Index k = 0; k < rank; ++k) result(row, solution_.kept[k]) = moved[k];
    }
  });
  return result;
}

double RowDeletion::weight(Index row) const {
  return design_.weights == nullptr ? 1 : design_.weights[row];
}

double RowDeletion::rss_without(Index row) const {
  const double leverage = rows_.leverages[row];
  if (leverage == 1) return solution_.rss;
  if (triangle_.rows - 1 <= static_cast<double>(solution_.rank())) return 0;
  const double residual = rows_.residuals[row];
  return solution_.rss - weight(row) * residual * residual / (1 - leverage);
}

bool RowDeletion::needs_refit(Index row, double rss_left) const {
  const double leverage = rows_.leverages[row];
  if (leverage == 1) return dwarfs_a_column(row);
  if (1 - leverage < kCancellation) return true;
  const bool keeps_residual = triangle_.rows - 1 > static_cast<double>(solution_.rank());
  return keeps_residual && rss_left < kCancellation * solution_.rss;
}

// A wild value gives a leverage that rounds to 1, yet its column is still there without the row.
bool RowDeletion::dwarfs_a_column(Index row) const {
  for (Index k = 0; k < solution_.rank(); ++k) {
    double value = 0;
    design_.fill(solution_.columns[k], row, 1, &value);
    if (std::sqrt(weight(row)) * std::abs(value) < (1 - kCancellation) * column_norms_[k]) continue;
    if ((design_.dense({solution_.columns[k]}).array() != 0).count() > 1) return true;
  }
  return false;
}

Reduced RowDeletion::refit(Index row) const {
  return refit_without(Batch{design_, {model_}, {0}}, {row}, executor_).front();
}

// Without a row of leverage 1 the coefficients are free along `direction`. As in lm(), the last
// column involved is the one aliased.
Vector RowDeletion::drop_direction(const Vector& direction) const {
  const Vector involvement = direction.cwiseAbs().cwiseProduct(column_norms_);
  const double negligible = kRankTolerance * involvement.maxCoeff();
  Index last = solution_.rank() - 1;
  while (last > 0 && involvement[last] <= negligible) --last;
  Vector moved =
      solution_.coefficients - direction * (solution_.coefficients[last] / direction[last]);
  moved[last] = kNaN;
  return moved;
}

}  // namespace lmvet
