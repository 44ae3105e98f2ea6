// What one model would be without a row, or without a group of rows.
#pragma once

#include "least_squares/fit.h"

namespace lmvet {

// A model fitted to fewer rows. The design's columns stay as they are: knots do not move.
struct Reduced {
  double aic = 0;       // NaN when saturated, and otherwise -Inf when exact
  Vector coefficients;  // one for each of Model::predictors; NaN where aliased
};

// Refits each of the batch's models without `rows`, in one pass over the data.
std::vector<Reduced> refit_without(const Batch& batch, const Indices& rows,
                                   const Executor& executor);

// For each row of `without`, the coefficient furthest from its estimate in standard errors. One
// that can no longer be estimated is furthest of all. kNoColumn when none was estimated.
Indices largest_moves(const Eigen::Ref<const Matrix>& without, const Vector& estimates,
                      const Vector& errors);

// Leaves out each row in turn, by the updating formulas for least squares. The few
// rows where those would cancel to rounding error are refitted. It borrows all its arguments.
class RowDeletion {
 public:
  RowDeletion(const Design& design, const Model& model, const Triangle& triangle,
              const Solution& solution, const RowOutput& rows, const Executor& executor);

  // As Reduced::aic, and NaN when the fit to all rows was already exact.
  double aic_without(Index row) const;

  // One row for each row left out, as in Reduced::coefficients. Needs RowOutput::basis.
  Matrix coefficients_without() const;

 private:
  double weight(Index row) const;
  double rss_without(Index row) const;
  bool needs_refit(Index row, double rss_left) const;
  bool dwarfs_a_column(Index row) const;
  Reduced refit(Index row) const;
  Vector drop_direction(const Vector& direction) const;

  const Design& design_;
  const Model& model_;
  const Triangle& triangle_;
  const Solution& solution_;
  RowOutput rows_;
  const Executor& executor_;
  Vector column_norms_;
  double aic_at_unit_rss_;
  bool is_exact_;
};

}  // namespace lmvet
