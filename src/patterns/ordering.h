// Sorting and selection in time linear in the rows.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/executor.h"
#include "runtime/matrix.h"

namespace lmvet::patterns {

struct Placed {
  double value;
  Index position;
};

// From the smallest value to the largest. Tied values keep their order.
Vector sorted(const Eigen::Ref<const Vector>& values, const Executor& executor);
std::vector<Placed> ascending(const Vector& values, const Executor& executor);

// Positions of the `count` largest of value(0) to value(size - 1), the largest first.
template <typename Value>
Indices largest(Index size, const Value& value, Index count) {
  const auto before = [](const Placed& a, const Placed& b) {
    return a.value > b.value || (a.value == b.value && a.position < b.position);
  };
  std::vector<Placed> heap(std::clamp<Index>(count, 0, size));
  if (heap.empty()) return {};
  for (Index i = 0; i < count_of(heap); ++i) heap[i] = {value(i), i};
  std::make_heap(heap.begin(), heap.end(), before);
  for (Index i = count_of(heap); i < size; ++i) {
    if (!(value(i) > heap.front().value)) continue;
    std::pop_heap(heap.begin(), heap.end(), before);
    heap.back() = {value(i), i};
    std::push_heap(heap.begin(), heap.end(), before);
  }
  std::sort_heap(heap.begin(), heap.end(), before);
  Indices positions(heap.size());
  for (Index k = 0; k < count_of(heap); ++k) positions[k] = heap[k].position;
  return positions;
}

inline Indices largest(const Vector& values, Index count) {
  return largest(values.size(), values, count);
}

// The value that would be at `place` if they were sorted.
double order_statistic(const Eigen::Ref<const Vector>& values, Index place);

// The upper of the two middle values when their number is even.
inline double median(const Eigen::Ref<const Vector>& values) {
  return order_statistic(values, values.size() / 2);
}

// For each of `count` values, the last of the ascending `starts` that is not above it, or else 0.
void locate(const Vector& starts, const double* values, Index count, int* places);

}  // namespace lmvet::patterns
