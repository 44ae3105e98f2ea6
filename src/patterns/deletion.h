// What leaving rows out would do to a fit, for every leading part of one list of rows.
#pragma once

#include "patterns/algebra.h"
#include "patterns/refit.h"

namespace lmvet::patterns {

// Lengths are in the units of the fit's residuals.
struct Deletion {
  Vector errors;  // each row's distance from the fit to the other rows
  Vector shift;   // what the rows add to Q'y
  double sigma;   // the residual standard deviation of the other rows

  double farthest() const { return errors.cwiseAbs().maxCoeff() / sigma; }

  // The most standard errors by which any fitted value or contrast moves. For one row, DFFITS.
  double standard_errors() const { return shift.norm() / sigma; }
};

class DeletionPath {
 public:
  DeletionPath(const Refit& fit, const Vector& residuals, const Indices& rows);

  // False for a row that the fit passes through once the earlier rows are out.
  bool counts(Index position) const { return factor_.kept(position); }

  // The share of the residual sum of squares that goes when the first `count` rows each get their
  // own mean, and when they get one mean between them.
  double share(Index count) const;
  double common_share(Index count) const;

  Deletion without(Index count) const;

 private:
  double df_;
  Matrix basis_;  // a column for each row
  Cholesky factor_;
  Vector residuals_, effects_;
};

}  // namespace lmvet::patterns
