// A design matrix that is never stored: each column is a recipe over borrowed variables.
#pragma once

#include <vector>

#include "runtime/matrix.h"

namespace lmvet {

// One variable's part in a column. It borrows its pointers.
struct Atom {
  const double* values = nullptr;    // a numeric variable, or else
  const int* codes = nullptr;        // an integer variable, or a factor's codes from 1, with
  const double* by_level = nullptr;  // the value of each level, or
  int level = 0;                     // the one level that gives 1 while the others give 0
};

// The product of its atoms. With none it is the intercept.
using Column = std::vector<Atom>;

struct Design {
  Index rows = 0;
  std::vector<Column> columns;      // predictors, responses and offsets alike
  const double* weights = nullptr;  // borrowed; null for equal weights

  // Borrows the columns of `matrix`, after those already there.
  void append(const Eigen::Ref<const Matrix>& matrix);

  // Writes `count` unweighted values of a column, starting at row `first`.
  void fill(Index column, Index first, Index count, double* out) const;

  // The unweighted columns in full.
  Matrix dense(const Indices& which) const;
};

constexpr Index kNoColumn = -1;
constexpr double kRankTolerance = 1e-7;  // that of lm()

// A model picks columns of a design. It fits the response minus the offset.
struct Model {
  Indices predictors;  // in formula order, the intercept first
  Indices terms;       // each predictor's term, from 1; 0 for the intercept
  Index response = kNoColumn;
  Index offset = kNoColumn;
  bool intercept = false;
  double tolerance = kRankTolerance;
  double extra_parameters = 0;  // estimated outside the fit, such as a shift or the weights
};

// Models that share rows and weights, over the union of their columns.
struct Batch {
  Design design;
  std::vector<Model> models;
  Indices members;  // each model's position among all the candidates
};

}  // namespace lmvet
