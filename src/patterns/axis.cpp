#include "patterns/axis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "patterns/ordering.h"
#include "runtime/distributions.h"
#include "runtime/memory.h"
#include "runtime/stretches.h"

namespace lmvet::patterns {
namespace {

constexpr Index kMostBins = 256;
constexpr Index kMostQuantiles = 1025;

// Values closer than this are tied, so that rounding error, as in fitted values, breaks no tie.
double tie_tolerance(const Vector& ordered) {
  const Index rows = ordered.size();
  const double bulk = ordered[rows - 1 - rows / 10] / 2 - ordered[rows / 10] / 2;
  return std::max(2e-9 * bulk, 2e-13 * (ordered[rows - 1] / 2 - ordered[0] / 2));
}

// Halfway between a rank and a normal score, so it suits flat and bell-shaped predictors alike.
Vector score_bins(const Vector& counts) {
  const double rows = counts.sum();
  Vector scores(counts.size());
  double below = 0;
  for (Index b = 0; b < counts.size(); ++b) {
    const double share = (below + counts[b] / 2) / rows;
    scores[b] = (std::sqrt(12.0) * (share - 0.5) + distributions::normal_quantile(share)) / 2;
    below += counts[b];
  }
  return scores;
}

}  // namespace

Axis::Axis(const double* values, Index rows, const Executor& executor) : values_(values) {
  rank(Eigen::Map<const Vector>(values, rows), executor);
}

Axis::Axis(const int* codes, int levels, Index rows, const Executor& executor)
    : codes_(codes), levels_(levels) {
  if (is_factor()) {
    counts_.setZero(levels);
    for (Index i = 0; i < rows; ++i) counts_[codes[i] - 1] += 1;
  } else {
    rank(long_copy(Eigen::Map<const Eigen::VectorXi>(codes, rows).cast<double>()), executor);
  }
}

void Axis::fill(Index first, Index count, double* out) const {
  Eigen::Map<Eigen::ArrayXd> result(out, count);
  if (values_ != nullptr) {
    result = (Eigen::Map<const Eigen::ArrayXd>(values_ + first, count) - centre_) * inverse_scale_;
  } else {
    const Eigen::Map<const Eigen::ArrayXi> codes(codes_ + first, count);
    result = (codes.cast<double>() - centre_) * inverse_scale_;
  }
}

double Axis::quantile(double share) const {
  const double place = share * static_cast<double>(quantiles_.size() - 1);
  const Index below = std::min(static_cast<Index>(place), quantiles_.size() - 2);
  const double step = quantiles_[below + 1] - quantiles_[below];
  return quantiles_[below] + (place - static_cast<double>(below)) * step;
}

void Axis::add_by_group(Index first, Index count, const double* values, double* sums) const {
  if (is_factor()) {
    for (Index i = 0; i < count; ++i) sums[codes_[first + i] - 1] += values[i];
  } else {
    for (Index i = 0; i < count; ++i) sums[bins_[first + i]] += values[i];
  }
}

// Only the values are sorted. Each row then looks its bin up, which reads the memory in order.
void Axis::rank(const Eigen::Ref<const Vector>& values, const Executor& executor) {
  Vector ordered = sorted(values, executor);
  standardize(ordered, executor);
  const Vector starts = cut_bins(ordered);
  Recycler::give(ordered);
  scores_ = score_bins(counts_);
  bins_ = long_list<std::uint8_t>(values.size());
  Stretches(values.size(), 60, executor).for_each_block([&](Index first, Index count) {
    std::array<int, Stretches::kBlockRows> places{};
    locate(starts, values.data() + first, count, places.data());
    std::copy_n(places.begin(), count, &bins_[first]);
  });
}

// Works within the range first, so that no square overflows or underflows.
void Axis::standardize(const Vector& ordered, const Executor& executor) {
  const Index rows = ordered.size();
  const double low = ordered[0] / 2, high = ordered[rows - 1] / 2;
  const double inverse_range = 1 / (high - low);
  if (!std::isfinite(inverse_range)) {
    inverse_scale_ = 0;
    return;
  }
  // The median is within a standard deviation of the mean, so these moments do not cancel.
  const double middle = ordered[rows / 2] / 2;
  const auto add = [&](Eigen::Array2d& sums, Index first, Index count) {
    const auto steps = (ordered.segment(first, count).array() * 0.5 - middle) * inverse_range;
    sums += Eigen::Array2d(steps.sum(), steps.square().sum());
  };
  const Eigen::Array2d means =
      Stretches(rows, 10, executor).sum_blocks(Eigen::Array2d(0, 0), add) / rows;
  centre_ = 2 * (middle + means[0] / inverse_range);
  inverse_scale_ = inverse_range / (2 * std::sqrt(means[1] - means[0] * means[0]));
}

// Sets all that describes the bins, and returns the smallest value of each. A run of tied values
// goes whole to the bin of its middle rank.
Vector Axis::cut_bins(const Vector& ordered) {
  const Index rows = ordered.size();
  const double tolerance = inverse_scale_ > 0 ? tie_tolerance(ordered) : HUGE_VAL;
  const auto standard = [&](const auto& value) { return (value - centre_) * inverse_scale_; };
  const auto steps = (ordered.tail(rows - 1) - ordered.head(rows - 1)).array();
  distinct_ = 1 + (steps > tolerance).count();

  quantiles_.resize(std::min(distinct_, kMostQuantiles));
  const Index spans = std::max<Index>(quantiles_.size() - 1, 1);
  const double slots_per_row = kMostBins / static_cast<double>(rows);
  Indices firsts;
  Index last_slot = -1, taken = 0, wanted = 0;
  for (Index run = 0, first = 0, end = 1; end <= rows; ++end) {
    if (end < rows && !(steps[end - 1] > tolerance)) continue;
    const double middle = static_cast<double>(first + end) / 2;
    const Index slot = distinct_ <= kMostBins ? run : static_cast<Index>(middle * slots_per_row);
    if (slot != last_slot) firsts.push_back(first);
    if (run++ == wanted) {
      quantiles_[taken++] = standard(ordered[end - 1]);
      wanted = (taken * (distinct_ - 1) + spans / 2) / spans;
    }
    last_slot = slot;
    first = end;
  }

  Vector starts(firsts.size());
  firsts.push_back(rows);
  counts_.resizeLike(starts);
  bin_values_.resizeLike(starts);
  for (Index b = 0; b < starts.size(); ++b) {
    const auto members = ordered.segment(firsts[b], firsts[b + 1] - firsts[b]).array();
    starts[b] = members[0];
    counts_[b] = static_cast<double>(members.size());
    bin_values_[b] = standard(members).mean();
  }
  return starts;
}

}  // namespace lmvet::patterns
