// What the bindings share: R objects in, R objects out.
#pragma once

#include <Rcpp.h>

#include <vector>

#include "least_squares/fit.h"
#include "runtime/executor.h"

namespace lmvet {

// Stops at a user's interrupt. `threads` comes from thread_count() in R.
Executor r_executor(int threads);

// The batches of an `engine_input()`, whose memory they borrow. Which column is which depends on
// the pool's positions, levels and contrasts, not on its rows. Models share a batch when their
// weights match and their union stays narrow; with `single_batch`, whatever its width.
std::vector<Batch> read_batches(const Rcpp::List& input, bool single_batch = false);

Rcpp::NumericVector to_r(const Vector& values);
Rcpp::NumericMatrix to_r(const Matrix& values);

// Positions counted from 1.
Rcpp::IntegerVector to_r(const Indices& positions);

Eigen::Map<const Vector> vector_view(const Rcpp::NumericVector& values);
Eigen::Map<const Matrix> matrix_view(const Rcpp::NumericMatrix& values);

// Gathers each candidate's scores into the list that `score_models()` returns.
class ScoreColumns {
 public:
  explicit ScoreColumns(Index models);
  void set(Index position, const Model& model, const Triangle& triangle, const Solution& solution,
           const RowSums& sums);
  Rcpp::List to_list() const;

 private:
  Matrix values_;
};

}  // namespace lmvet
