#include "least_squares/kernels.h"

#include <algorithm>
#include <cmath>

#include "runtime/simd.h"

namespace lmvet::kernels {
namespace {

// A tile of 4 by 3 packs fills the sixteen vector registers. `W` is simd::Wide or simd::Narrow.
constexpr Size kPanel = 4;
constexpr Size kTile = 3;

#define LMVET_UNROLL _Pragma("GCC unroll 4")

// out[i + j * out_stride] = a_i'b_j
template <typename W, Size A, Size B>
void dot_tile(const double* a, Size a_stride, const double* b, Size b_stride, Size rows,
              double* out, Size out_stride) {
  typename W::Pack sums[A][B] = {};
  Size row = 0;
  for (; row + W::kLanes <= rows; row += W::kLanes) {
    LMVET_UNROLL for (Size i = 0; i < A; ++i) {
      const typename W::Pack left = W::pack(a + i * a_stride + row);
      LMVET_UNROLL for (Size j = 0; j < B; ++j) sums[i][j] +=
          left * W::pack(b + j * b_stride + row);
    }
  }
  LMVET_UNROLL for (Size i = 0; i < A; ++i) {
    LMVET_UNROLL for (Size j = 0; j < B; ++j) out[i + j * out_stride] = W::sum(sums[i][j]);
  }
  for (; row < rows; ++row) {
    for (Size i = 0; i < A; ++i) {
      for (Size j = 0; j < B; ++j) {
        out[i + j * out_stride] += a[i * a_stride + row] * b[j * b_stride + row];
      }
    }
  }
}

template <typename W>
double padded_dot(const double* a, const double* b, Size rows) {
  typename W::Pack sums[kTile] = {};
  for (Size row = 0; row < rows; row += kTile * W::kLanes) {
    LMVET_UNROLL for (Size t = 0; t < kTile; ++t) {
      sums[t] += W::pack(a + row + t * W::kLanes) * W::pack(b + row + t * W::kLanes);
    }
  }
  return W::sum(sums[0] + sums[1] + sums[2]);
}

// b_j -= sum over i of a_i * factors[i + j * A]
template <typename W, Size A, Size B>
void subtract_tile(const double* a, const double* factors, double* b, Size rows) {
  double held[A][B];  // a copy, which the stores below cannot alias
  LMVET_UNROLL for (Size i = 0; i < A; ++i) {
    LMVET_UNROLL for (Size j = 0; j < B; ++j) held[i][j] = factors[i + j * A];
  }
  for (Size row = 0; row < rows; row += W::kLanes) {
    typename W::Pack values[B];
    LMVET_UNROLL for (Size j = 0; j < B; ++j) values[j] = W::pack(b + j * rows + row);
    LMVET_UNROLL for (Size i = 0; i < A; ++i) {
      const typename W::Pack left = W::pack(a + i * rows + row);
      LMVET_UNROLL for (Size j = 0; j < B; ++j) values[j] -= left * held[i][j];
    }
    LMVET_UNROLL for (Size j = 0; j < B; ++j) W::pack(b + j * rows + row) = values[j];
  }
}

// The norm of (head, tail) when plain squares would overflow or vanish; 0 for a tail of zeros.
double scaled_norm(double head, const double* tail, Size rows) {
  double largest = 0;
  for (Size row = 0; row < rows; ++row) largest = std::max(largest, std::abs(tail[row]));
  if (largest == 0) return 0;
  double squares = 0;
  for (Size row = 0; row < rows; ++row) squares += (tail[row] / largest) * (tail[row] / largest);
  return std::hypot(head, largest * std::sqrt(squares));
}

// Turns `tail` into the reflector that folds it into `head`, and returns the reflector's scale.
template <typename W>
double make_reflector(double& head, double* tail, Size rows) {
  constexpr double kSmallestNorm = 1e-307;  // its reciprocal is still finite
  const double squares = padded_dot<W>(tail, tail, rows);
  const bool safe = squares > 1e-280 && squares + head * head < 1e280;
  const double norm = safe || std::isnan(squares) ? std::sqrt(squares + head * head)
                                                  : scaled_norm(head, tail, rows);
  if (norm < kSmallestNorm) return 0;
  const double folded = -std::copysign(norm, head);
  const double inverse = 1 / (head - folded);
  for (Size row = 0; row < rows; row += W::kLanes) W::pack(tail + row) *= inverse;
  const double scale = (folded - head) / folded;
  head = folded;
  return scale;
}

// Four reflectors, applied together so that each later column is read once.
struct Panel {
  const double* reflectors;
  double scales[kPanel];
  double overlaps[kPanel][kPanel];

  template <typename W, Size B>
  void apply(double* heads, Size stride, double* tails, Size rows) const {
    double factors[kPanel * B];
    dot_tile<W, kPanel, B>(reflectors, rows, tails, rows, rows, factors, kPanel);
    LMVET_UNROLL for (Size j = 0; j < B; ++j) {
      double* factor = factors + j * kPanel;
      LMVET_UNROLL for (Size i = 0; i < kPanel; ++i) {
        double along = factor[i] + heads[i * stride + j];
        LMVET_UNROLL for (Size k = 0; k < i; ++k) along -= overlaps[i][k] * factor[k];
        factor[i] = scales[i] * along;
        heads[i * stride + j] -= factor[i];
      }
    }
    subtract_tile<W, kPanel, B>(reflectors, factors, tails, rows);
  }
};

template <typename W>
void absorb(double* triangle, Size stride, double* block, Size rows, Size columns) {
  for (Size first = 0; first < columns; first += kPanel) {
    const Size width = std::min(kPanel, columns - first);
    double* heads = triangle + first * stride;
    double* tails = block + first * rows;
    Panel panel{tails, {}, {}};
    for (Size i = 0; i < width; ++i) {
      double* head = heads + i * stride + first;
      double* reflector = tails + i * rows;
      panel.scales[i] = make_reflector<W>(head[i], reflector, rows);
      if (panel.scales[i] == 0) continue;
      for (Size k = 0; k < i; ++k) {
        panel.overlaps[i][k] = padded_dot<W>(reflector, tails + k * rows, rows);
      }
      for (Size j = i + 1; j < width; ++j) {
        const double factor =
            panel.scales[i] * (head[j] + padded_dot<W>(reflector, tails + j * rows, rows));
        head[j] -= factor;
        subtract_tile<W, 1, 1>(reflector, &factor, tails + j * rows, rows);
      }
    }
    Size next = first + width;
    for (; next + kTile <= columns; next += kTile) {
      panel.apply<W, kTile>(heads + next, stride, block + next * rows, rows);
    }
    for (; next < columns; ++next)
      panel.apply<W, 1>(heads + next, stride, block + next * rows, rows);
  }
}

// Forward substitution for `B` columns of Q, from column `first`, on one step of rows.
template <typename W, Size B>
void solve_tile(const double* block, Size rows, const Size* columns, Size rank, Size first,
                const double* r, double* q, double* leverages) {
  typename W::Pack values[B][kTile];
  LMVET_UNROLL for (Size j = 0; j < B; ++j) {
    const double* column = block + columns[first + j] * rows;
    LMVET_UNROLL for (Size t = 0; t < kTile; ++t) values[j][t] = W::pack(column + t * W::kLanes);
  }
  for (Size k = 0; k < first; ++k) {
    LMVET_UNROLL for (Size j = 0; j < B; ++j) {
      const double factor = r[k + (first + j) * rank];
      LMVET_UNROLL for (Size t = 0; t < kTile; ++t) {
        values[j][t] -= W::pack(q + k * rows + t * W::kLanes) * factor;
      }
    }
  }
  LMVET_UNROLL for (Size j = 0; j < B; ++j) {
    const double* above = r + first + (first + j) * rank;
    const double inverse = 1 / above[j];
    LMVET_UNROLL for (Size t = 0; t < kTile; ++t) {
      LMVET_UNROLL for (Size k = 0; k < j; ++k) values[j][t] -= values[k][t] * above[k];
      values[j][t] *= inverse;
      W::pack(q + (first + j) * rows + t * W::kLanes) = values[j][t];
      W::pack(leverages + t * W::kLanes) += values[j][t] * values[j][t];
    }
  }
}

template <typename W, Size B>
void cross_columns(const double* a, Size a_stride, Size a_columns, const double* b, Size b_stride,
                   Size rows, double* out) {
  Size i = 0;
  for (; i + kPanel <= a_columns; i += kPanel) {
    dot_tile<W, kPanel, B>(a + i * a_stride, a_stride, b, b_stride, rows, out + i, a_columns);
  }
  for (; i < a_columns; ++i) {
    dot_tile<W, 1, B>(a + i * a_stride, a_stride, b, b_stride, rows, out + i, a_columns);
  }
}

}  // namespace

void absorb_block(double* triangle, Size stride, double* block, Size rows, Size columns) {
  simd::dispatch(
      [=](auto width) { absorb<decltype(width)>(triangle, stride, block, rows, columns); });
}

void solve_block(const double* block, Size rows, const Size* columns, Size rank, const double* r,
                 double* q, double* leverages) {
  std::fill_n(leverages, rows, 0.0);
  simd::dispatch([=](auto width) {
    using W = decltype(width);
    Size first = 0;
    for (; first + kPanel <= rank; first += kPanel) {
      for (Size row = 0; row < rows; row += kTile * W::kLanes) {
        solve_tile<W, kPanel>(block + row, rows, columns, rank, first, r, q + row, leverages + row);
      }
    }
    for (; first < rank; ++first) {
      for (Size row = 0; row < rows; row += kTile * W::kLanes) {
        solve_tile<W, 1>(block + row, rows, columns, rank, first, r, q + row, leverages + row);
      }
    }
  });
}

void subtract_columns(const double* block, Size rows, const Size* columns, Size count,
                      const double* factors, double* target) {
  simd::dispatch([=](auto width) {
    using W = decltype(width);
    for (Size j = 0; j < count; ++j) {
      subtract_tile<W, 1, 1>(block + columns[j] * rows, factors + j, target, rows);
    }
  });
}

void cross_product(const double* a, Size a_stride, Size a_columns, const double* b, Size b_stride,
                   Size b_columns, Size rows, double* out) {
  simd::dispatch([=](auto width) {
    using W = decltype(width);
    Size j = 0;
    for (; j + kTile <= b_columns; j += kTile) {
      cross_columns<W, kTile>(a, a_stride, a_columns, b + j * b_stride, b_stride, rows,
                              out + j * a_columns);
    }
    for (; j < b_columns; ++j) {
      cross_columns<W, 1>(a, a_stride, a_columns, b + j * b_stride, b_stride, rows,
                          out + j * a_columns);
    }
  });
}

}  // namespace lmvet::kernels
