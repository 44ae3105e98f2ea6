#include "patterns/shapes.h"

#include <algorithm>
#include <cmath>

#include "patterns/ordering.h"

namespace lmvet::patterns {
namespace {

using Cubics = Eigen::Matrix4d;  // row k holds the coefficients of u^k in four B-splines

// The recurrence of Cox and de Boor, run on polynomials in u, the distance from the piece's start.
// `knots` points at that start, with three more knots on either side.
Cubics piece_cubics(const double* knots) {
  Cubics splines = Cubics::Zero();
  splines(0, 0) = 1;
  for (int degree = 1; degree <= 3; ++degree) {
    Eigen::Vector4d carried = Eigen::Vector4d::Zero();
    for (int r = 0; r < degree; ++r) {
      const double left = knots[r + 1 - degree] - knots[0], right = knots[r + 1] - knots[0];
      const Eigen::Vector4d part = splines.col(r) / (right - left);
      const Eigen::Vector4d times_u(0, part[0], part[1], part[2]);
      splines.col(r) = carried + right * part - times_u;
      carried = times_u - left * part;
    }
    splines.col(degree) = carried;
  }
  return splines;
}

}  // namespace

Columns square(const Axis& axis) {
  return {1, [&axis](Index first, Eigen::Ref<Matrix> block) {
            axis.fill(first, block.rows(), block.data());
            block.col(0) = block.col(0).cwiseAbs2();
          }};
}

Columns logarithm(const Axis& axis) {
  const double origin = axis.quantile(0) - 0.1 * (axis.quantile(0.5) - axis.quantile(0));
  return {1, [&axis, origin](Index first, Eigen::Ref<Matrix> block) {
            axis.fill(first, block.rows(), block.data());
            for (Index i = 0; i < block.rows(); ++i) block(i, 0) = std::log(block(i, 0) - origin);
          }};
}

Columns natural_spline(const Axis& axis, Index knots) {
  const Vector at = Vector::LinSpaced(knots, 0.03, 0.97).unaryExpr([&](double share) {
    return axis.quantile(share);
  });
  return {knots - 2, [&axis, at](Index first, Eigen::Ref<Matrix> block) {
            Eigen::ArrayXd x(block.rows());
            axis.fill(first, x.size(), x.data());
            for (Index j = 0; j < block.cols(); ++j) {
              // The second derivative is a hat on three knots, so the column is straight outside.
              const double a = at[j], b = at[j + 1], c = at[j + 2];
              const auto inside = x.min(c);
              block.col(j) = (inside - a).max(0).cube() / ((b - a) * (c - a)) -
                             (inside - b).max(0).cube() / ((b - a) * (c - b)) + 3 * (x - c).max(0);
            }
          }};
}

Columns s_shape(const Axis& axis) {
  return {1, [bends = natural_spline(axis, 4)](Index first, Eigen::Ref<Matrix> block) {
            Matrix both(block.rows(), 2);
            bends.fill(first, both);
            block.col(0) = both.col(0) - both.col(1);
          }};
}

Columns b_spline(const Axis& axis, Index pieces) {
  std::vector<double> knots(pieces + 7);
  for (Index k = 0; k < count_of(knots); ++k) {
    const auto step = static_cast<double>(std::clamp<Index>(k - 3, 0, pieces));
    knots[k] = axis.quantile(step / static_cast<double>(pieces));
  }
  std::vector<Cubics> cubics(pieces);
  for (Index k = 0; k < pieces; ++k) cubics[k] = piece_cubics(&knots[k + 3]).transpose();
  const Vector starts = Eigen::Map<const Vector>(&knots[3], pieces);
  return {pieces + 3, [&axis, starts, cubics](Index first, Eigen::Ref<Matrix> block) {
            Vector x(block.rows());
            axis.fill(first, x.size(), x.data());
            Eigen::VectorXi pieces_of(x.size());
            locate(starts, x.data(), x.size(), pieces_of.data());
            for (Index j = 0; j < block.cols(); ++j)
              std::fill_n(block.col(j).data(), x.size(), 0.0);
            for (Index i = 0; i < x.size(); ++i) {
              const Index piece = pieces_of[i];
              const double u = x[i] - starts[piece];
              const Cubics& c = cubics[piece];
              const Eigen::Vector4d values =
                  c.col(0) + u * (c.col(1) + u * (c.col(2) + u * c.col(3)));
              for (Index k = 0; k < 4; ++k) block(i, piece + k) = values[k];
            }
          }};
}

}  // namespace lmvet::patterns
