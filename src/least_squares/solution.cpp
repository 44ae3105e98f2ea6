#include "least_squares/solution.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "least_squares/blocks.h"

namespace lmvet {
namespace {

double safe_norm(const Eigen::Ref<const Vector>& values) {
  const double squares = values.squaredNorm();
  if (squares > 1e-280 && squares < 1e280) return std::sqrt(squares);
  double norm = 0;
  for (Index i = 0; i < values.size(); ++i) norm = std::hypot(norm, values[i]);
  return norm;
}

// Zeroes the first column below its first row, and reflects the other columns with it.
void reflect(Eigen::Ref<Matrix> rest, double norm) {
  const Index below = rest.rows() - 1;
  if (below == 0) return;
  const double folded = -std::copysign(norm, rest(0, 0));
  const double scale = (folded - rest(0, 0)) / folded;
  auto reflector = rest.col(0).tail(below);
  reflector /= rest(0, 0) - folded;
  for (Index j = 1; j < rest.cols(); ++j) {
    const double factor = scale * (rest(0, j) + reflector.dot(rest.col(j).tail(below)));
    rest(0, j) -= factor;
    rest.col(j).tail(below) -= factor * reflector;
  }
  rest(0, 0) = folded;
  reflector.setZero();
}

Vector back_substitute(const Matrix& r, Vector values) {
  for (Index k = r.cols() - 1; k >= 0; --k) {
    values[k] /= r(k, k);
    values.head(k) -= values[k] * r.col(k).head(k);
  }
  return values;
}

// Solves Q r = I by blocks of rows.
Matrix invert(const Matrix& r, const Executor& executor) {
  const Index rank = r.cols();
  Indices columns(rank);
  for (Index j = 0; j < rank; ++j) columns[j] = j;
  Matrix inverse(rank, rank);
  const Index step = block_rows(rank);
  executor.for_each((rank + step - 1) / step, std::pow(rank, 3), [&](Index part) {
    const Index first = part * step;
    const Index height = std::min(step, rank - first);
    Matrix identity = Matrix::Zero(padded(height), rank);
    for (Index i = 0; i < height; ++i) identity(i, first + i) = 1;
    Vector norms(identity.rows());
    kernels::solve_block(identity.data(), identity.rows(), columns.data(), rank, r.data(),
                         identity.data(), norms.data());
    inverse.middleRows(first, height) = identity.topRows(height);
  });
  return inverse;
}

}  // namespace

// Text files carry about 15 digits, so exact data come back with errors of that size.
bool Solution::is_exact() const { return residual_norm <= 1e-14 * magnitude; }

double Solution::leverage_tolerance() const {
  return std::min(1e-6, 1e-12 + 100 * std::numeric_limits<double>::epsilon() * condition);
}

Solution solve(const Triangle& triangle, const Model& model, double tolerance,
               const Executor& executor) {
  const Index width = count_of(model.predictors);
  Matrix work(triangle.r.rows(), width + 1);
  for (Index j = 0; j < width; ++j) work.col(j) = triangle.r.col(model.predictors[j]);
  auto target = work.col(width);
  target = triangle.r.col(model.response);

  Solution solution;
  solution.magnitude = safe_norm(target);
  if (model.offset != kNoColumn) {
    target -= triangle.r.col(model.offset);
    solution.magnitude += safe_norm(triangle.r.col(model.offset));
  }

  // Below `depth`, the columns seen so far are still zero, so reflections stop there.
  Index depth = 0;
  std::vector<double> norms;
  bool overflows = false;
  for (Index j = 0; j < width && static_cast<double>(solution.rank()) < triangle.rows; ++j) {
    if (width > 100) executor.poll();
    const Index rank = solution.rank();
    depth = std::max(depth, model.predictors[j] + 1);
    const double norm = safe_norm(work.col(j).head(depth));
    const double left = safe_norm(work.col(j).segment(rank, depth - rank));
    overflows = overflows || !std::isfinite(norm);
    if (left == 0 || left < tolerance * norm) continue;
    reflect(work.block(rank, j, depth - rank, width + 1 - j), left);
    solution.kept.push_back(j);
    solution.columns.push_back(model.predictors[j]);
    norms.push_back(norm);
  }

  const Index rank = solution.rank();
  solution.r.resize(rank, rank);
  for (Index k = 0; k < rank; ++k) solution.r.col(k) = work.col(solution.kept[k]).head(rank);
  solution.effects = target.head(rank);
  solution.coefficients = back_substitute(solution.r, solution.effects);
  solution.r_inverse = invert(solution.r, executor);
  if (static_cast<double>(rank) < triangle.rows) {
    solution.residual_norm = safe_norm(target.tail(target.size() - rank));
  }
  solution.rss = solution.residual_norm * solution.residual_norm;
  for (Index k = 0; k < rank; ++k) {
    if (width > 100) executor.poll();
    solution.magnitude += std::abs(solution.coefficients[k]) * norms[k];
    solution.condition =
        std::max(solution.condition, (norms[k] * solution.r_inverse.row(k)).norm());
  }
  // A coefficient that underflows is as far out of range as a sum that overflows.
  const auto dwarfs_response = [&](double norm) {
    return solution.magnitude > 0 && solution.magnitude / norm < std::numeric_limits<double>::min();
  };
  if (overflows || !std::isfinite(solution.magnitude) ||
      std::any_of(norms.begin(), norms.end(), dwarfs_response)) {
    solution.rss = HUGE_VAL;
  }
  return solution;
}

}  // namespace lmvet
