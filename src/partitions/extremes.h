// The second pass over one partition: each model's sums, and the rows that it fits worst.
#pragma once

#include "least_squares/row_pass.h"

namespace lmvet {

struct ExtremeRow {
  Index row = 0;
  double residual = 0;
  double leverage = 0;
  double studentized = 0;  // externally, as rstudent()
  double cooks = 0;
};

struct RowReport {
  RowSums sums;
  std::vector<ExtremeRow> outlying;     // by absolute studentized residual, largest first
  std::vector<ExtremeRow> influential;  // by Cook's distance
};

// `solutions` are those of all `total_rows` rows. Each list holds at most `count` rows.
std::vector<RowReport> report_rows(const Batch& batch, const std::vector<Solution>& solutions,
                                   double total_rows, Index count, const Executor& executor);

}  // namespace lmvet
