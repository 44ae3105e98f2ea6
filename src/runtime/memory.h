// Storage for a value in each of millions of rows.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "runtime/matrix.h"

namespace lmvet {

// A large allocation comes fresh from the system, and first touching its small pages costs ten
// times as much as writing to them. So this asks for large pages, where the system has them.
void prefer_large_pages(void* untouched, std::size_t bytes);

// Even large pages must be cleared by the system. While one of these lives, `long_array()` on its
// thread reuses the vectors that were given back.
class Recycler {
 public:
  Recycler();
  ~Recycler();
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;

  // May leave `values` empty.
  static void give(Vector& values) noexcept;

  // Empty when there is none of that size.
  static Vector take(Index size);

 private:
  std::array<Vector, 8> spares_;
  Recycler* outer_;
};

// With values not yet set.
template <typename Dense = Vector>
Dense long_array(Index rows, Index columns = 1) {
  if constexpr (std::is_same_v<Dense, Vector>) {
    if (Vector spare = Recycler::take(rows); spare.size() > 0) return spare;
  }
  Dense values(rows, columns);
  prefer_large_pages(values.data(), values.size() * sizeof(typename Dense::Scalar));
  return values;
}

// The values of an expression.
template <typename Expression>
Vector long_copy(const Expression& expression) {
  Vector values = long_array(expression.size());
  values.head(values.size()) = expression;  // a block is never reallocated
  return values;
}

template <typename Item>
std::vector<Item> long_list(Index size, const Item& value = {}) {
  std::vector<Item> items;
  items.reserve(size);
  prefer_large_pages(items.data(), size * sizeof(Item));
  items.resize(size, value);
  return items;
}

}  // namespace lmvet
