// The three-term recurrence of the polynomials that are orthogonal on some weighted points.
#pragma once

#include "runtime/matrix.h"

namespace lmvet {

// The diagonals of the Jacobi matrix.
struct Recurrence {
  std::vector<double> centres;
  std::vector<double> spreads;  // one fewer
};

// By Lanczos iteration. It stops short of `size` when there are fewer distinct points.
Recurrence orthogonal_recurrence(const Eigen::Ref<const Vector>& points,
                                 const Eigen::Ref<const Vector>& weights, Index size);

}  // namespace lmvet
