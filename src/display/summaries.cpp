#include "display/summaries.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lmvet {
namespace {

bool is_drawable(const Scatter& scatter, std::ptrdiff_t row) {
  return std::isfinite(scatter.x[row]) && std::isfinite(scatter.y[row]);
}

// The rows at the two ends of one axis.
struct Extent {
  const double* values;
  int lowest = -1;
  int highest = -1;

  void include(int row) {
    if (lowest < 0 || values[row] < values[lowest]) lowest = row;
    if (highest < 0 || values[row] > values[highest]) highest = row;
  }

  // Halved first, so that no difference overflows.
  int cell_of(int row, int cells) const {
    const double width = values[highest] / 2 - values[lowest] / 2;
    if (width <= 0) return 0;
    const double share = (values[row] / 2 - values[lowest] / 2) / width;
    return std::min(static_cast<int>(share * cells), cells - 1);
  }
};

}  // namespace

Thinned thin_scatter(const Scatter& scatter, int cells) {
  Extent across{scatter.x};
  Extent up{scatter.y};
  for (int row = 0; row < scatter.size; ++row) {
    if (!is_drawable(scatter, row)) continue;
    across.include(row);
    up.include(row);
  }
  if (up.lowest < 0) return {};

  const auto cell_of = [&](int row) {
    return static_cast<std::size_t>(across.cell_of(row, cells)) * cells + up.cell_of(row, cells);
  };
  std::vector<int> counts(static_cast<std::size_t>(cells) * cells);
  std::vector<int> chosen(counts.size());
  for (int row = 0; row < scatter.size; ++row) {
    if (!is_drawable(scatter, row)) continue;
    const std::size_t cell = cell_of(row);
    // Reservoir sampling by a hash of the row: the first row of each cell would draw the grid
    // itself when the data are sorted.
    const std::uint32_t hash = static_cast<std::uint32_t>(row) * 2654435761U;
    if (std::uint64_t{hash} * ++counts[cell] >> 32U == 0) chosen[cell] = row;
  }

  Thinned thinned;
  thinned.rows = {across.lowest, across.highest, up.lowest, up.highest};
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] > 0) thinned.rows.push_back(chosen[cell]);
  }
  std::sort(thinned.rows.begin(), thinned.rows.end());
  thinned.rows.erase(std::unique(thinned.rows.begin(), thinned.rows.end()), thinned.rows.end());
  for (const int row : thinned.rows) thinned.counts.push_back(counts[cell_of(row)]);
  return thinned;
}

std::vector<Bin> bin_scatter(const Scatter& scatter, const std::vector<double>& edges) {
  std::vector<Bin> bins(edges.size() + 1);
  for (std::ptrdiff_t row = 0; row < scatter.size; ++row) {
    if (!is_drawable(scatter, row)) continue;
    Bin& bin = bins[std::lower_bound(edges.begin(), edges.end(), scatter.x[row]) - edges.begin()];
    const double share = 1 / ++bin.count;
    bin.x += (scatter.x[row] - bin.x) * share;
    bin.y += (scatter.y[row] - bin.y) * share;
    bin.spread += (std::abs(scatter.y[row]) - bin.spread) * share;
  }
  return bins;
}

Run longest_run(const double* values, std::ptrdiff_t size, bool alternating) {
  Run longest;
  Run current;
  for (std::ptrdiff_t row = 0; row < size; ++row) {
    const bool continues = row > 0 && ((values[row] > 0) != (values[row - 1] > 0)) == alternating;
    current = continues ? Run{current.first, current.length + 1} : Run{row, 1};
    if (current.length > longest.length) longest = current;
  }
  return longest;
}

}  // namespace lmvet
