#include "search/simultaneous.h"

#include <algorithm>

#include "least_squares/kernels.h"
#include "search/elimination.h"
#include "search/random.h"

namespace lmvet {
namespace {

constexpr Index kModelsPerTask = 64;

// a'b
Matrix cross(const Matrix& a, const Matrix& b) {
  Matrix product = Matrix::Zero(a.cols(), b.cols());
  kernels::cross_product(a.data(), a.rows(), a.cols(), b.data(), b.rows(), b.cols(), a.rows(),
                         product.data());
  return product;
}

Matrix orthonormal_basis(const Triangle& triangle, const Solution& solution) {
  Matrix basis(triangle.r.rows(), solution.rank());
  for (Index j = 0; j < solution.rank(); ++j) {
    basis.col(j) = triangle.r.col(solution.columns[j]).stableNormalized();
  }
  orthonormalize(basis);
  return basis;
}

// Unit vectors, in the coordinates of `span`.
Matrix coefficient_directions(const Triangle& triangle, const Solution& solution,
                              const Matrix& span) {
  Matrix dual = solution.r_inverse.transpose();
  for (Index j = 0; j < solution.rank(); ++j) {
    dual.col(j).stableNormalize();
    if (solution.r(j, j) < 0) dual.row(j) *= -1;  // Gram-Schmidt's triangle has a positive diagonal
  }
  return cross(cross(orthonormal_basis(triangle, solution), span), dual);
}

}  // namespace

Vector largest_cosines(const Triangle& triangle, const Solution& largest,
                       const std::vector<Model>& models, Index draws, const Executor& executor) {
  const Matrix span = orthonormal_basis(triangle, largest);
  Random random(1);
  Matrix errors(largest.rank(), draws);
  std::generate_n(errors.data(), errors.size(), [&] { return random.normal(); });
  errors.colwise().normalize();

  const Index tasks = (count_of(models) + kModelsPerTask - 1) / kModelsPerTask;
  Matrix maxima = Matrix::Zero(draws, tasks);
  const auto flops = static_cast<double>(count_of(models) * largest.rank() * errors.size());
  executor.for_each(tasks, flops, [&](Index task) {
    const Index end = std::min(count_of(models), (task + 1) * kModelsPerTask);
    for (Index i = task * kModelsPerTask; i < end; ++i) {
      executor.poll();
      const Solution solution = solve(triangle, models[i], kRankTolerance, executor);
      if (solution.rank() == 0) continue;
      const Matrix cosines = cross(errors, coefficient_directions(triangle, solution, span));
      for (Index j = 0; j < cosines.cols(); ++j) {
        maxima.col(task) = maxima.col(task).cwiseMax(cosines.col(j).cwiseAbs());
      }
    }
  });
  return maxima.rowwise().maxCoeff();
}

}  // namespace lmvet
