#include "partitions/recurrence.h"

namespace lmvet {

Recurrence orthogonal_recurrence(const Eigen::Ref<const Vector>& points,
                                 const Eigen::Ref<const Vector>& weights, Index size) {
  constexpr double kExhausted = 1e-12;
  // Shifting by one of the points is exact for tied ones, and keeps a large mean out of the sums.
  const double shift = points[points.size() / 2];
  const Vector shifted = points.array() - shift;
  std::vector<Vector> basis{weights.cwiseSqrt().normalized()};
  Recurrence recurrence;
  while (true) {
    Vector next = shifted.cwiseProduct(basis.back());
    recurrence.centres.push_back(shift + next.dot(basis.back()));
    if (count_of(basis) == size) break;
    const double before = next.stableNorm();
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (const Vector& earlier : basis) next -= earlier.dot(next) * earlier;
    }
    const double spread = next.stableNorm();
    if (!(spread > kExhausted * before)) break;
    recurrence.spreads.push_back(spread);
    basis.emplace_back(next / spread);
  }
  return recurrence;
}

}  // namespace lmvet
