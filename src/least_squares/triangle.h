// The first pass over the data: blocked Householder QR of all columns into one small triangle.
#pragma once

#include "least_squares/design.h"
#include "runtime/executor.h"

namespace lmvet {

struct Triangle {
  explicit Triangle(Index columns = 0) : r(Matrix::Zero(columns, columns)) {}

  // Adds the rows behind `other`, as if they had been in the same pass.
  void merge(const Triangle& other, const Executor& executor);

  Matrix r;         // upper triangular and unpivoted, with r'r = X'WX
  double rows = 0;  // of positive weight
  double sum_weights = 0;
  double sum_log_weights = 0;
};

Triangle triangularize(const Design& design, const Executor& executor);

}  // namespace lmvet
