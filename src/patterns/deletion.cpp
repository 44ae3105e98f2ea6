#include "patterns/deletion.h"

#include <algorithm>
#include <cmath>

namespace lmvet::patterns {
namespace {

constexpr double kLeastPivot = 1e-9;
constexpr double kLargestShare = 1 - 1e-13;

}  // namespace

DeletionPath::DeletionPath(const Refit& fit, const Vector& residuals, const Indices& rows)
    : df_(fit.df),
      basis_(fit.basis_rows(rows)),
      factor_(Matrix::Identity(basis_.cols(), basis_.cols()) - cross(basis_, basis_),
              Vector::Constant(basis_.cols(), kLeastPivot)),
      residuals_(basis_.cols()) {
  for (Index k = 0; k < residuals_.size(); ++k) residuals_[k] = residuals[rows[k]];
  effects_ = factor_.forward(residuals_);
}

double DeletionPath::share(Index count) const {
  return std::min(effects_.head(count).squaredNorm(), kLargestShare);
}

double DeletionPath::common_share(Index count) const {
  const double left =
      static_cast<double>(count) - basis_.leftCols(count).rowwise().sum().squaredNorm();
  if (left < kLeastPivot) return 0;
  return std::min(std::pow(residuals_.head(count).sum(), 2) / left, kLargestShare);
}

Deletion DeletionPath::without(Index count) const {
  Vector effects = effects_;
  effects.tail(effects.size() - count).setZero();
  const Vector errors = factor_.backward(effects).head(count);
  const double df_left = std::max(1.0, df_ - static_cast<double>(count));
  return {errors, basis_.leftCols(count) * errors, std::sqrt((1 - share(count)) / df_left)};
}

}  // namespace lmvet::patterns
