#include "patterns/algebra.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "least_squares/blocks.h"
#include "runtime/memory.h"
#include "runtime/stretches.h"

namespace lmvet::patterns {
namespace {

Matrix weigh_rows(const Matrix& values, const Vector& weights, const Executor& executor) {
  constexpr Index kStrip = 64;
  const Vector roots = weights.cwiseSqrt();
  auto weighed = long_array<Matrix>(values.rows(), values.cols());
  const Index strips = (values.cols() + kStrip - 1) / kStrip;
  executor.for_each(strips, 10 * static_cast<double>(values.size()), [&](Index k) {
    for (Index j = k * kStrip; j < std::min(values.cols(), (k + 1) * kStrip); ++j) {
      weighed.col(j) = values.col(j).cwiseProduct(roots);
    }
  });
  return weighed;
}

}  // namespace

Matrix cross(const Eigen::Ref<const Matrix>& a, const Eigen::Ref<const Matrix>& b) {
  Matrix product(a.cols(), b.cols());
  kernels::cross_product(a.data(), a.outerStride(), a.cols(), b.data(), b.outerStride(), b.cols(),
                         a.rows(), product.data());
  return product;
}

Matrix cross_self(const Eigen::Ref<const Matrix>& a, const Executor& executor) {
  constexpr Index kStrip = 12;  // whole tiles of the kernel
  if (a.cols() <= kStrip) return cross(a, a);
  const Index strips = (a.cols() + kStrip - 1) / kStrip;
  Matrix product(a.cols(), a.cols());
  executor.for_each(strips, static_cast<double>(a.size() * a.cols()), [&](Index k) {
    // The tallest first, so that the threads end together.
    const Index first = (strips - 1 - k) * kStrip, width = std::min(kStrip, a.cols() - first);
    auto strip = product.block(0, first, first + width, width);
    strip.setZero();
    for (Index row = 0; row < a.rows(); row += Stretches::kBlockRows) {
      const auto block = a.middleRows(row, std::min(Stretches::kBlockRows, a.rows() - row));
      strip += cross(block.leftCols(first + width), block.middleCols(first, width));
    }
    if (first > 0) product.block(first, 0, width, first) = strip.topRows(first).transpose();
  });
  return product;
}

Cholesky::Cholesky(Matrix gram, const Vector& least, const Executor& executor)
    : upper_(std::move(gram)) {
  for (Index j = 0; j < upper_.cols(); ++j) {
    if (j > 100) executor.poll();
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

Reweighted::Reweighted(const Matrix& basis, const Vector& response, const Vector& weights,
                       const Executor& executor) {
  const Index rows = basis.rows(), width = basis.cols();
  Matrix gram = cross_self(weigh_rows(basis, weights, executor), executor);
  gram.diagonal().array() += 1e-9;  // zero weights can empty a group
  const Cholesky factor(std::move(gram), Vector::Zero(width), executor);
  const Vector pulls = weights.cwiseProduct(response);
  residuals = response - basis * factor.backward(factor.forward(cross(basis, pulls)));

  Matrix upper = factor.upper();
  upper.diagonal() = (upper.diagonal().array() > 0).select(upper.diagonal(), 1);
  log_determinant = 2 * upper.diagonal().array().log().sum();
  Indices columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  reach.resize(padded(rows));
  const Index step = block_rows(width);
  executor.for_each((rows + step - 1) / step, static_cast<double>(basis.size() * width),
                    [&](Index k) {
                      const Index count = std::min(step, rows - k * step);
                      Matrix block(padded(count), width);
                      block.topRows(count) = basis.middleRows(k * step, count);
                      block.bottomRows(block.rows() - count).setZero();
                      kernels::solve_block(block.data(), block.rows(), columns.data(), width,
                                           upper.data(), block.data(), &reach[k * step]);
                    });
  reach.conservativeResize(rows);
}

}  // namespace lmvet::patterns
