#include "search/elimination.h"

#include <algorithm>
#include <cmath>

#include "least_squares/solution.h"

namespace lmvet {

void Elimination::take(Index count) {
  for (const Index end = next_ + count; next_ < end; ++next_) {
    const Index top = rank();
    Index length = spare_rows();
    while (length > 0 && work_(top + length - 1, next_) == 0) --length;  // a triangle's zeros
    auto reflector = work_.col(next_).segment(top, length);
    const double norm = reflector.norm();
    if (norm < kRankTolerance) continue;
    kept_.push_back(next_);
    if (length == 1) continue;
    const double pivot = -std::copysign(norm, reflector[0]);
    reflector[0] -= pivot;
    const double scale = 1 / (pivot * reflector[0]);
    for (Index later = next_ + 1; later < work_.cols(); ++later) {
      auto column = work_.col(later).segment(top, length);
      column += (scale * reflector.dot(column)) * reflector;
    }
    reflector.setZero();
    reflector[0] = pivot;
  }
}

Index Elimination::first_aliased(Index first) const {
  for (Index column = first; column < next_; ++column) {
    if (!std::binary_search(kept_.begin(), kept_.end(), column)) return column;
  }
  return -1;
}

Elimination Elimination::remainder(Index first, Index count) const {
  Matrix columns(spare_rows(), count + 1);
  columns.leftCols(count) = work_.block(rank(), first, spare_rows(), count);
  columns.col(count) = work_.col(work_.cols() - 1).tail(spare_rows());
  return Elimination(std::move(columns));
}

Matrix Elimination::last_triangle(Index count) const {
  return work_.block(rank() - count, next_ - count, count, count);
}

Vector Elimination::last_effects(Index count) const {
  return work_.col(work_.cols() - 1).segment(rank() - count, count);
}

Matrix dual_basis(const Matrix& triangle) {
  const Index size = triangle.cols();
  Matrix dual = Matrix::Zero(size, size);
  for (Index j = 0; j < size; ++j) {
    dual(j, j) = 1 / triangle(j, j);
    for (Index i = j + 1; i < size; ++i) {
      const double sum = triangle.col(i).segment(j, i - j).dot(dual.col(j).segment(j, i - j));
      dual(i, j) = -sum / triangle(i, i);
    }
  }
  return dual;
}

// Gram-Schmidt, twice over to restore what cancellation costs.
void orthonormalize(Eigen::Ref<Matrix> columns) {
  for (Index j = 0; j < columns.cols(); ++j) {
    for (int pass = 0; pass < 2; ++pass) {
      for (Index i = 0; i < j; ++i) {
        columns.col(j) -= columns.col(i).dot(columns.col(j)) * columns.col(i);
      }
    }
    columns.col(j) /= columns.col(j).norm();
  }
}

}  // namespace lmvet
