#include "patterns/algebra.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "least_squares/kernels.h"

namespace lmvet::patterns {

Matrix cross(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b) {
  Matrix product(a.cols(), b.cols());
  kernels::cross_product(a.data(), a.outerStride(), a.cols(), b.data(), b.outerStride(), b.cols(),
                         a.rows(), product.data());
  return product;
}

Matrix cross_self(const Eigen::Ref<const Matrix>& a) {
  constexpr Index kStrip = 12;  // whole tiles of the kernel
  if (a.cols() <= kStrip) return cross(a, a);
  Matrix product(a.cols(), a.cols());
  for (Index first = 0; first < a.cols(); first += kStrip) {
    const Index width = std::min(kStrip, a.cols() - first);
    product.block(0, first, first + width, width) =
        cross(a.leftCols(first + width), a.middleCols(first, width));
  }
  return product.selfadjointView<Eigen::Upper>();
}

Cholesky::Cholesky(Matrix gram, const Vector& least) : upper_(std::move(gram)) {
  for (Index j = 0; j < upper_.cols(); ++j) {
    auto column = upper_.col(j);
    for (Index i = 0; i < j; ++i) {
      column[i] =
          kept(i) ? (column[i] - upper_.col(i).head(i).dot(column.head(i))) / upper_(i, i) : 0;
    }
    const double pivot = column[j] - column.head(j).squaredNorm();
    column.tail(upper_.rows() - j).setZero();
    if (pivot > least[j]) column[j] = std::sqrt(pivot);
  }
}

Vector Cholesky::forward(Vector values) const {
  for (Index j = 0; j < values.size(); ++j) {
    values[j] =
        kept(j) ? (values[j] - upper_.col(j).head(j).dot(values.head(j))) / upper_(j, j) : 0;
  }
  return values;
}

Vector Cholesky::backward(Vector values) const {
  for (Index j = values.size() - 1; j >= 0; --j) {
    values[j] = kept(j) ? values[j] / upper_(j, j) : 0;
    values.head(j) -= values[j] * upper_.col(j).head(j);
  }
  return values;
}

Reweighted::Reweighted(const Matrix& basis, const Vector& response, const Vector& weights) {
  Matrix work = weights.asDiagonal() * basis;
  Matrix gram = cross(work, basis);
  gram.diagonal().array() += 1e-9;  // zero weights can empty a group
  const Cholesky factor(std::move(gram), Vector::Zero(basis.cols()));
  residuals = response - basis * factor.backward(factor.forward(cross(work, response)));
  reach.setZero(basis.rows());
  for (Index j = 0; j < basis.cols(); ++j) {
    const double pivot = factor.kept(j) ? factor.upper()(j, j) : 1;
    work.col(j) = basis.col(j);
    work.col(j).noalias() -= work.leftCols(j) * factor.upper().col(j).head(j);
    work.col(j) /= pivot;
    reach += work.col(j).cwiseAbs2();
    log_determinant += 2 * std::log(pivot);
  }
}

}  // namespace lmvet::patterns
