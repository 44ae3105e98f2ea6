// Loops over rows, shared among threads. The rows alone decide the split, and sums are taken in
// order, so results do not depend on the threads.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/executor.h"
#include "runtime/matrix.h"

namespace lmvet {

class Stretches {
 public:
  static constexpr Index kBlockRows =
      504;  // a power of two would make columns collide in the cache

  // `flops` is the rough cost of a row.
  Stretches(Index rows, double flops, const Executor& executor, Index block_rows = kBlockRows)
      : rows_(rows),
        block_rows_(block_rows),
        count_(std::clamp<Index>(rows / (8 * block_rows) * 2, 1, kMost)),
        flops_(flops * static_cast<double>(rows)),
        executor_(executor) {}

  Index count() const { return count_; }

  // Calls visit(stretch, first, end) for each stretch.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    if (count_ == 1) return visit(0, 0, rows_);
    executor_.for_each(count_, flops_,
                       [&](Index k) { visit(k, rows_ * k / count_, rows_ * (k + 1) / count_); });
  }

  // Calls visit(first, count) on blocks of rows that fit in the cache.
  template <typename Visit>
  void for_each_block(const Visit& visit) const {
    for_each([&](Index, Index first, Index end) { walk(first, end, visit); });
  }

  // Calls add(sum, first, count) on each block, and joins the stretches' sums with `+=`.
  template <typename Sum, typename Add>
  Sum sum_blocks(Sum zero, const Add& add) const {
    std::vector<Sum> later(count_ - 1, zero);
    for_each([&](Index stretch, Index begin, Index end) {
      Sum& sum = stretch == 0 ? zero : later[stretch - 1];
      Sum own = std::move(sum);  // neighbours in `later` would share a cache line
      walk(begin, end, [&](Index first, Index count) { add(own, first, count); });
      sum = std::move(own);
    });
    for (const Sum& sum : later) zero += sum;
    return zero;
  }

 private:
  static constexpr Index kMost = 16;

  template <typename Visit>
  void walk(Index begin, Index end, const Visit& visit) const {
    for (Index first = begin; first < end; first += block_rows_) {
      if (first > begin) executor_.poll();
      visit(first, std::min(block_rows_, end - first));
    }
  }

  Index rows_, block_rows_, count_;
  double flops_;
  const Executor& executor_;
};

}  // namespace lmvet
