// The inner loops of the engine. Matrices are raw and stored by column.
#pragma once

#include <cstddef>

namespace lmvet::kernels {

using Size = std::ptrdiff_t;

// Blocks are padded with rows of zeros to a multiple of this.
constexpr Size kRowStep = 12;

// Folds a padded block into a triangle by Householder reflections, and destroys the block. The
// triangle is stored by row, `stride` apart.
void absorb_block(double* triangle, Size stride, double* block, Size rows, Size columns);

// Solves Q r = X for Q, where X is the listed columns of a padded block, and writes the squared
// norms of Q's rows to `leverages`.
void solve_block(const double* block, Size rows, const Size* columns, Size rank, const double* r,
                 double* q, double* leverages);

// Subtracts from `target` the listed columns of a padded block, each times its factor.
void subtract_columns(const double* block, Size rows, const Size* columns, Size count,
                      const double* factors, double* target);

// out = a'b, for `a` and `b` of any common number of rows whose columns lie `stride` apart.
void cross_product(const double* a, Size a_stride, Size a_columns, const double* b, Size b_stride,
                   Size b_columns, Size rows, double* out);

}  // namespace lmvet::kernels
