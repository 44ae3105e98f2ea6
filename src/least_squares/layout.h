// From terms to columns, as model.matrix() lays them out, and from models to batches.
#pragma once

#include <vector>

#include "least_squares/design.h"

namespace lmvet {

// A variable's columns. Those of a factor are its contrasts.
struct Variable {
  std::vector<Atom> atoms;
  const int* codes = nullptr;  // of a factor
  int levels = 0;              // 0 when numeric
};

// A variable within a term. A factor takes a column for every level when its margin is missing.
struct TermPart {
  Index variable = 0;
  bool every_level = false;
};

// A model in terms of variables, which are positions in one list for all the candidates.
struct Formula {
  std::vector<std::vector<TermPart>> terms;
  bool intercept = false;
  Index response = 0;
  Index offset = kNoColumn;
  Index weights = kNoColumn;
  double tolerance = kRankTolerance;
  double extra_parameters = 0;
};

// Counted without laying them out, so that an absurd design can be refused.
double count_columns(const std::vector<Variable>& variables, const Formula& formula);

std::vector<Batch> lay_out(const std::vector<Variable>& variables,
                           const std::vector<Formula>& formulas, Index rows, bool single_batch);

}  // namespace lmvet
