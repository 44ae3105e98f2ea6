#include "patterns/axis.h"

#include <algorithm>
#include <cmath>

#include "patterns/ordering.h"
#include "runtime/distributions.h"

namespace lmvet::patterns {
namespace {

constexpr Index kMostBins = 256;
constexpr Index kMostQuantiles = 1025;

// Where each run of tied values ends. Rounding error, as in fitted values, breaks no tie.
std::vector<std::uint32_t> run_ends(const Vector& sorted) {
  const Index rows = sorted.size();
  const double bulk = sorted[rows - 1 - rows / 10] - sorted[rows / 10];
  const double tolerance = std::max(1e-9 * bulk, 1e-13 * (sorted[rows - 1] - sorted[0]));
  std::vector<std::uint32_t> ends;
  ends.reserve(rows);
  for (Index i = 1; i <= rows; ++i) {
    if (i == rows || sorted[i] - sorted[i - 1] > tolerance) ends.push_back(i);
  }
  return ends;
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

Axis::Axis(const double* values, Index rows) : values_(values) { rank(rows); }

Axis::Axis(const int* codes, int levels, Index rows) : codes_(codes), levels_(levels) {
  if (is_factor()) {
    counts_.setZero(levels);
    for (Index i = 0; i < rows; ++i) counts_[codes[i] - 1] += 1;
  } else {
    rank(rows);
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

Vector Axis::sum_by_group(const Vector& values) const {
  Vector sums = Vector::Zero(groups());
  if (is_factor()) {
    for (Index i = 0; i < values.size(); ++i) sums[codes_[i] - 1] += values[i];
  } else {
    for (Index i = 0; i < values.size(); ++i) sums[bins_[i]] += values[i];
  }
  return sums;
}

// Works within the range first, so that no square overflows or underflows.
void Axis::standardize(Vector& values) {
  const double low = values.minCoeff() / 2, high = values.maxCoeff() / 2;
  const double inverse_range = 1 / (high - low);
  if (!std::isfinite(inverse_range)) {
    values.setZero();
    return;
  }
  values = (values.array() - (low + high)) * inverse_range;
  const double mean = values.mean();
  const double deviation = std::sqrt((values.array() - mean).square().mean());
  centre_ = low + high + mean / inverse_range;
  inverse_scale_ = inverse_range / deviation;
  values = (values.array() - mean) / deviation;
}

void Axis::rank(Index rows) {
  Vector values(rows);
  fill(0, rows, values.data());
  standardize(values);
  const std::vector<std::uint32_t> order = ascending(values);
  Vector sorted(rows);
  for (Index i = 0; i < rows; ++i) sorted[i] = values[order[i]];
  const std::vector<std::uint32_t> ends = run_ends(sorted);
  distinct_ = count_of(ends);

  bins_.resize(rows);
  Vector counts = Vector::Zero(kMostBins), sums = Vector::Zero(kMostBins);
  const double slots_per_row = kMostBins / static_cast<double>(rows);
  Index bin = -1, last_slot = -1;
  for (Index run = 0, i = 0; run < distinct_; ++run) {
    const double middle = static_cast<double>(i + ends[run]) / 2;
    const Index slot = distinct_ <= kMostBins ? run : static_cast<Index>(middle * slots_per_row);
    if (slot != last_slot) ++bin;
    last_slot = slot;
    for (; i < ends[run]; ++i) {
      bins_[order[i]] = static_cast<std::uint8_t>(bin);
      counts[bin] += 1;
      sums[bin] += sorted[i];
    }
  }
  counts_ = counts.head(bin + 1);
  bin_values_ = sums.head(bin + 1).cwiseQuotient(counts_);
  scores_ = score_bins(counts_);
  quantiles_.resize(std::min(distinct_, kMostQuantiles));
  const Index steps = std::max<Index>(quantiles_.size() - 1, 1);
  for (Index k = 0; k < quantiles_.size(); ++k) {
    quantiles_[k] = sorted[ends[(k * (distinct_ - 1) + steps / 2) / steps] - 1];
  }
}

}  // namespace lmvet::patterns
