// What a plot needs from many rows, in one pass each. Points that are not finite are skipped.
#pragma once

#include <cstddef>
#include <vector>

namespace lmvet {

// Borrows the caller's memory.
struct Scatter {
  const double* x;
  const double* y;
  std::ptrdiff_t size;
};

struct Thinned {
  std::vector<int> rows;    // ascending
  std::vector<int> counts;  // the rows in the same cell as each
};

// Lays `cells` by `cells` cells over the scatter and keeps a row from each that is occupied, so
// that a point with no close neighbour is never lost. The rows at both ends of x and of y are kept.
Thinned thin_scatter(const Scatter& scatter, int cells);

struct Bin {
  double count = 0;
  double x = 0;       // mean
  double y = 0;       // mean
  double spread = 0;  // mean of |y|
};

// Bin k holds the rows that have k of the ascending `edges` below their x.
std::vector<Bin> bin_scatter(const Scatter& scatter, const std::vector<double>& edges);

struct Run {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t length = 0;
};

// The first of the longest stretches that keep their sign or, if `alternating`, change it each row.
Run longest_run(const double* values, std::ptrdiff_t size, bool alternating);

}  // namespace lmvet
