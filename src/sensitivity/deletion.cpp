#include "sensitivity/deletion.h"

#include <cmath>
#include <limits>

#include "criteria/criteria.h"

namespace lmvet {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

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

RowDeletion::RowDeletion(const Design& design, const Model& model, const Triangle& triangle,
                         const Solution& solution, const RowOutput& rows, const Executor& executor)
    : design_(design),
      model_(model),
      triangle_(triangle),
      solution_(solution),
      rows_(rows),
      executor_(executor),
      column_norms_(solution.r.colwise().norm()),
      aic_at_unit_rss_(
          gaussian_aic(1, triangle.rows - 1, triangle.sum_log_weights, solution.rank())) {}

double RowDeletion::aic_without(Index row) const {
  if (solution_.is_exact()) return kNaN;
  if (needs_refit(row)) return refit(row).aic;
  const double rss = rss_without(row);
  if (rss <= 0) return kNaN;
  const double lost_coefficient = rows_.leverages[row] == 1 ? 2 : 0;
  const double lost_weight = design_.weights == nullptr ? 0 : std::log(weight(row));
  return aic_at_unit_rss_ + (triangle_.rows - 1) * std::log(rss) + lost_weight - lost_coefficient;
}

Matrix RowDeletion::coefficients_without() const {
  const Eigen::Map<const Matrix> basis(rows_.basis, design_.rows, solution_.rank());
  Matrix result(design_.rows, count_of(model_.predictors));
  result.setConstant(kNaN);
  Vector moved(solution_.rank());
  Vector direction(solution_.rank());
  for (Index row = 0; row < design_.rows; ++row) {
    if (row % 1024 == 0) executor_.poll();
    if (needs_refit(row)) {
      result.row(row) = refit(row).coefficients;
      continue;
    }
    direction.setZero();
    for (Index k = 0; k < solution_.rank(); ++k) {
      direction.head(k + 1) += basis(row, k) * solution_.r_inverse.col(k).head(k + 1);
    }
    if (rows_.leverages[row] == 1) {
      moved = drop_direction(direction);
    } else {
      const double pull =
          std::sqrt(weight(row)) * rows_.residuals[row] / (1 - rows_.leverages[row]);
      moved = solution_.coefficients - pull * direction;
    }
    for (Index k = 0; k < solution_.rank(); ++k) result(row, solution_.kept[k]) = moved[k];
  }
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

bool RowDeletion::needs_refit(Index row) const {
  const double leverage = rows_.leverages[row];
  if (leverage == 1) return dwarfs_a_column(row);
  if (1 - leverage < kCancellation) return true;
  const bool keeps_residual = triangle_.rows - 1 > static_cast<double>(solution_.rank());
  return keeps_residual && !solution_.is_exact() &&
         rss_without(row) < kCancellation * solution_.rss;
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
