// For coefficients b with covariance V, dropping a set of columns raises the rss by at least
// 2 t'b - t'Vt over that set, whatever the multipliers t. Charging each positive cross term of t'Vt
// to the earlier of its two columns gives every column a cost, and then the costs of any set add up
// to a lower bound. The usual bound counts only the one column that a child drops; this one also
// counts those that the child's descendants would have to drop to save on the penalty.
#include "search/drop_bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lmvet {
namespace {

using simd::kLanes;
using simd::Pack;
using simd::pack;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double kTiny = std::numeric_limits<double>::min();

// These limit a multiplier; see cost_of(). They affect how much is pruned, never what is found.
constexpr double kDamping = 0.7;
constexpr double kPriceShare = 0.65;

}  // namespace

DropBounds::DropBounds(const std::vector<double>& discounts)
    : discounts_(discounts),
      surcharges_(2 * discounts.size() + kLanes, 1),
      signs_(discounts.size() + kLanes),
      burdens_(signs_.size()),
      costs_(signs_.size()),
      least_rises_(signs_.size() + kLanes) {
  std::transform(discounts.rbegin(), discounts.rend(), surcharges_.begin(),
                 [](double discount) { return discount > 0 ? 1 / discount : kInfinity; });
}

// A large multiplier burdens the earlier columns. So it stays below its optimum, and near what
// lifts the cost past the `price` of keeping the column. Neither matters for a set's first column.
inline double DropBounds::cost_of(OpenColumns& node, Index column, double price,
                                  double& cost_if_first) {
  const double* row = node.row(column);
  const double slack = std::max(0.0, std::abs(node.coefficients[column]) - burdens_[column]);
  const double optimum = slack * (1 / row[column]);
  const double step = std::min(kDamping * optimum, kPriceShare * price / (slack + kTiny));
  const double multiplier = signs_[column] * step;
  cost_if_first = slack * optimum;
  double* burdens = burdens_.data();
  const double* signs = signs_.data();
  for (Index k = 0; k < column; k += kLanes) {
    const Pack cross = pack(row + k) * pack(signs + k) * multiplier;
    pack(burdens + k) += cross > 0 ? cross : Pack{};
  }
  return step * (2 * slack - step * row[column]);
}

inline void DropBounds::add_cost(double cost, Index stride) {
  double* rises = least_rises_.data() + kLanes;
  for (Index k = stride - kLanes; k >= 0; k -= kLanes) {
    const Pack dropped = pack(rises + k - 1) + cost;
    const Pack kept = pack(rises + k);
    pack(rises + k) = dropped < kept ? dropped : kept;
  }
}

inline double DropBounds::least_loss(double rss, Index largest_rank, Index stride) const {
  const double* rises = least_rises_.data() + kLanes;
  const double* surcharges = surcharges_.data() + (count_of(discounts_) - 1 - largest_rank);
  Pack least = Pack{} + kInfinity;
  for (Index k = 0; k < stride; k += kLanes) {
    const Pack loss = (pack(rises + k) + rss) * pack(surcharges + k);
    least = loss < least ? loss : least;
  }
  return std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
}

void DropBounds::bound(OpenColumns& node, double cutoff) {
  simd::dispatch([&] {
    const Index stride = node.stride;
    for (Index i = 0; i < stride; ++i) signs_[i] = std::copysign(1.0, node.coefficients[i]);
    std::fill_n(burdens_.begin(), stride, 0);
    std::fill_n(least_rises_.begin(), stride + kLanes, kInfinity);
    least_rises_[kLanes] = 0;
    for (auto term = node.terms.rbegin(); term != node.terms.rend(); ++term) {
      const Index rank = node.fixed_rank + term->first;
      const double price = cutoff * (discounts_[rank] - discounts_[rank + 1]);
      double exact_rise = 0;
      double rise = 0;
      for (Index i = term->first + term->width - 1; i >= term->first; --i) {
        double cost_if_first = 0;
        costs_[i] = cost_of(node, i, price, cost_if_first);
        exact_rise = std::max(exact_rise, node.rise_without(i));
        rise += i == term->first ? cost_if_first : costs_[i];
      }
      const Index largest_rank = node.fixed_rank + node.size - term->width;
      term->least_loss = std::max(least_loss(node.rss + rise, largest_rank, stride),
                                  (node.rss + exact_rise) / discounts_[rank]);
      for (Index i = term->first; i < term->first + term->width; ++i) add_cost(costs_[i], stride);
    }
  });
}

}  // namespace lmvet
