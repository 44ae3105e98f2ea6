#include "patterns/ordering.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace lmvet::patterns {
namespace {

constexpr Index kRadixRows = 600;  // below this a comparison sort is faster
constexpr int kDigitBits = 11;
constexpr int kKeyBits = 3 * kDigitBits;
constexpr int kPositionBits = 64 - kKeyBits;

// The leading bits of a double, arranged to sort as the double does.
std::uint64_t coarse_key(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  bits = (bits >> 63) != 0 ? ~bits : bits | (std::uint64_t{1} << 63);
  return bits >> kPositionBits;
}

// Each item is a coarse key above a position. Keys are taken about a value from the data, so that
// a large offset does not make them all equal.
std::vector<std::uint64_t> sort_coarsely(const Vector& values) {
  const Index rows = values.size();
  const double origin = median(values.head(kRadixRows));
  std::vector<std::uint64_t> items(rows), spare(rows);
  for (Index i = 0; i < rows; ++i) items[i] = coarse_key(values[i] - origin) << kPositionBits | i;
  for (int shift = kPositionBits; shift < 64; shift += kDigitBits) {
    std::array<std::uint32_t, 1 << kDigitBits> starts{};
    const auto digit = [&](std::uint64_t item) { return (item >> shift) % starts.size(); };
    for (const std::uint64_t item : items) ++starts[digit(item)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint32_t{0});
    for (const std::uint64_t item : items) spare[starts[digit(item)]++] = item;
    items.swap(spare);
  }
  return items;
}

}  // namespace

std::vector<std::uint32_t> ascending(const Vector& values) {
  const Index rows = values.size();
  std::vector<std::uint32_t> order(rows);
  const auto less = [&](std::uint32_t a, std::uint32_t b) { return values[a] < values[b]; };
  if (rows < kRadixRows) {
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), less);
    return order;
  }
  const std::vector<std::uint64_t> items = sort_coarsely(values);
  for (Index first = 0, i = 0; i < rows; ++i) {
    order[i] = items[i] % (std::uint64_t{1} << kPositionBits);
    if (i + 1 < rows && items[i + 1] >> kPositionBits == items[i] >> kPositionBits) continue;
    const auto begin = order.begin() + first, end = order.begin() + i + 1;
    if (i > first && !std::is_sorted(begin, end, less)) std::sort(begin, end, less);
    first = i + 1;
  }
  return order;
}

Indices largest(const Vector& values, Index count) {
  const auto before = [&](Index a, Index b) {
    return values[a] > values[b] || (values[a] == values[b] && a < b);
  };
  Indices heap(std::clamp<Index>(count, 0, values.size()));
  if (heap.empty()) return heap;
  std::iota(heap.begin(), heap.end(), 0);
  std::make_heap(heap.begin(), heap.end(), before);
  for (Index i = count_of(heap); i < values.size(); ++i) {
    if (!before(i, heap.front())) continue;
    std::pop_heap(heap.begin(), heap.end(), before);
    heap.back() = i;
    std::push_heap(heap.begin(), heap.end(), before);
  }
  std::sort_heap(heap.begin(), heap.end(), before);
  return heap;
}

double median(Vector values) {
  double* middle = values.data() + values.size() / 2;
  std::nth_element(values.data(), middle, values.data() + values.size());
  return *middle;
}

}  // namespace lmvet::patterns
