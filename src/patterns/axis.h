// A predictor, or the fitted values, as something to look along. Models can share one.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/executor.h"
#include "runtime/matrix.h"

namespace lmvet::patterns {

constexpr Index kNoAxis = -1;

// Rows fall into groups: the levels of a factor, or at most 256 bins of neighbouring values.
class Axis {
 public:
  // Both borrow their memory. `levels` is 0 for whole numbers; a factor's codes count from 1.
  Axis(const double* values, Index rows, const Executor& executor);
  Axis(const int* codes, int levels, Index rows, const Executor& executor);

  bool is_constant() const { return groups() < 2; }
  bool is_number() const { return distinct_ > 2; }  // it can show a curve
  bool is_factor() const { return levels_ > 2; }    // it has no single column
  Index groups() const { return counts_.size(); }
  Index distinct() const { return distinct_; }              // of a number's values
  const Vector& counts() const { return counts_; }          // of each group's rows
  const Vector& rank_scores() const { return scores_; }     // of each bin, about 0
  const Vector& bin_values() const { return bin_values_; }  // standardized means
  Index group(Index row) const { return is_factor() ? codes_[row] - 1 : bins_[row]; }

  // A factor's codes in `count` rows.
  Eigen::Map<const Eigen::VectorXi> codes(Index first, Index count) const {
    return {codes_ + first, count};
  }

  // Standardized values of `count` rows.
  void fill(Index first, Index count, double* out) const;

  // A quantile of the distinct standardized values.
  double quantile(double share) const;

  // Adds a value for each of `count` rows to the sum of its group.
  void add_by_group(Index first, Index count, const double* values, double* sums) const;

 private:
  void rank(const Eigen::Ref<const Vector>& values, const Executor& executor);
  void standardize(const Vector& ordered, const Executor& executor);
  Vector cut_bins(const Vector& ordered);

  const double* values_ = nullptr;
  const int* codes_ = nullptr;
  int levels_ = 0;
  Index distinct_ = 0;
  double centre_ = 0;
  double inverse_scale_ = 1;
  std::vector<std::uint8_t> bins_;
  Vector counts_, scores_, bin_values_, quantiles_;
};

}  // namespace lmvet::patterns
