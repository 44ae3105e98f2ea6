#include "patterns/ordering.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "runtime/memory.h"
#include "runtime/stretches.h"

namespace lmvet::patterns {
namespace {

constexpr Index kFewItems = 24;        // insertion sorts these fastest
constexpr Index kCachedItems = 20000;  // with their buckets, they fit in the cache
constexpr Index kMostWideBuckets = 2048;
constexpr int kDeepest = 6;  // values that still crowd into one bucket are sorted by comparison
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double value_of(double item) { return item; }
double value_of(const Placed& item) { return item.value; }

template <typename Item>
void sort_by_insertion(Item* items, Index count) {
  for (Index i = 1; i < count; ++i) {
    const Item item = items[i];
    Index place = i;
    for (; place > 0 && value_of(item) < value_of(items[place - 1]); --place) {
      items[place] = items[place - 1];
    }
    items[place] = item;
  }
}

struct Range {
  void operator+=(const Range& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }

  double low = kInfinity, high = -kInfinity;
};

template <typename Item>
void sort_in_place(Item* items, Index count, int depth, const Executor& executor);

// Deals source(0) to source(count - 1) into buckets of equal width, and then sorts those. A long
// list gets few buckets, so that dealing stays within the cache and so does each bucket's sort.
template <typename Item, typename Source>
void sort_into(Item* out, Index count, const Source& source, int depth, const Executor& executor) {
  const bool is_long = count > kCachedItems;
  const Stretches stretches(count, 25, executor, kCachedItems / 4);
  const Range range = stretches.sum_blocks(Range{}, [&](Range& sum, Index first, Index size) {
    Range own;
    for (Index i = first; i < first + size; ++i) own += {value_of(source(i)), value_of(source(i))};
    sum += own;
  });
  const Index buckets = is_long ? std::min(count / 512, kMostWideBuckets) : count;
  const auto last = static_cast<double>(buckets - 1);
  const double low = range.low, scale = last / (range.high - low);
  if (depth > kDeepest || !std::isnormal(scale)) {
    for (Index i = 0; i < count; ++i) out[i] = source(i);
    const auto less = [](const Item& a, const Item& b) { return value_of(a) < value_of(b); };
    if (range.high > low) std::stable_sort(out, out + count, less);
    return;
  }
  const auto bucket_of = [=](const Item& item) {
    return static_cast<Index>(std::min(last, (value_of(item) - low) * scale));
  };

  std::vector<std::uint32_t> places(stretches.count() * buckets);
  stretches.for_each([&](Index stretch, Index first, Index end) {
    std::uint32_t* counts = &places[stretch * buckets];
    for (Index i = first; i < end; ++i) ++counts[bucket_of(source(i))];
  });
  std::vector<std::pair<Index, Index>> crowded;
  for (Index bucket = 0, next = 0; bucket < buckets; ++bucket) {
    const Index start = next;
    for (Index k = bucket; k < count_of(places); k += buckets) {
      next += std::exchange(places[k], next);
    }
    if (next - start > (is_long ? 1 : kFewItems)) crowded.emplace_back(start, next - start);
  }
  stretches.for_each([&](Index stretch, Index first, Index end) {
    std::uint32_t* next = &places[stretch * buckets];
    for (Index i = first; i < end; ++i) out[next[bucket_of(source(i))]++] = source(i);
  });

  executor.for_each(count_of(crowded), 100 * static_cast<double>(count), [&](Index k) {
    sort_in_place(out + crowded[k].first, crowded[k].second, depth + 1, executor);
  });
  if (!is_long) sort_by_insertion(out, count);
}

template <typename Item>
void sort_in_place(Item* items, Index count, int depth, const Executor& executor) {
  if (count <= kFewItems) return sort_by_insertion(items, count);
  std::vector<Item> copy = long_list<Item>(count);
  std::copy_n(items, count, copy.data());
  sort_into(
      items, count, [from = copy.data()](Index i) { return from[i]; }, depth, executor);
}

double select(Vector values, Index place) {
  std::nth_element(values.data(), values.data() + place, values.data() + values.size());
  return values[place];
}

}  // namespace

Vector sorted(const Eigen::Ref<const Vector>& values, const Executor& executor) {
  Vector result = long_array(values.size());
  const auto source = [from = values.data()](Index i) { return from[i]; };
  sort_into(result.data(), result.size(), source, 0, executor);
  return result;
}

std::vector<Placed> ascending(const Vector& values, const Executor& executor) {
  std::vector<Placed> result = long_list<Placed>(values.size());
  const auto source = [from = values.data()](Index i) { return Placed{from[i], i}; };
  sort_into(result.data(), values.size(), source, 0, executor);
  return result;
}

// A sample brackets the answer, so that only the few values within need be searched (as in the
// selection of Floyd and Rivest). Where the bracket misses, all are.
double order_statistic(const Eigen::Ref<const Vector>& values, Index place) {
  constexpr Index kSample = 1024, kMargin = 56;
  const Index step = values.size() / kSample;
  if (step < 8) return select(values, place);
  const Vector sample = Eigen::Map<const Vector, 0, Eigen::InnerStride<>>(
      values.data(), kSample, Eigen::InnerStride<>(step));
  const Index middle = place * kSample / values.size();
  const double low = middle >= kMargin ? select(sample, middle - kMargin) : -kInfinity;
  const double high = middle + kMargin < kSample ? select(sample, middle + kMargin) : kInfinity;
  Vector within = long_array(values.size() + 1);
  Index below = 0, count = 0;
  for (Index i = 0; i < values.size(); ++i) {
    const double value = values[i];
    within[count] = value;
    below += static_cast<Index>(value < low);
    count += static_cast<Index>(value >= low) & static_cast<Index>(value <= high);
  }
  if (place < below || place >= below + count) return select(values, place);
  return select(within.head(count), place - below);
}

// A binary search of all the values in step, with no branch on the data.
void locate(const Vector& starts, const double* values, Index count, int* places) {
  std::fill_n(places, count, 0);
  for (auto left = static_cast<int>(starts.size()); left > 1; left -= left / 2) {
    const int half = left / 2;
    const double* probes = starts.data() + half;
    for (Index i = 0; i < count; ++i) {
      places[i] += half & -static_cast<int>(values[i] >= probes[places[i]]);
    }
  }
}

}  // namespace lmvet::patterns
