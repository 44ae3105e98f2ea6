// The F test for columns added to a fit, which curvature and interaction share.
#pragma once

#include "patterns/refit.h"

namespace lmvet::patterns {

struct AddedColumns {
  AddedColumns(const Problem& problem, const Refit& fit, Columns added);

  // False when the model already spans the columns, or they would leave too few rows.
  bool is_testable() const { return df > 0 && df_left >= 3; }

  // Charges `charged` degrees of freedom, for a column that was the best of that many.
  void charge(double charged);

  // The test as it stands, with no adjustment for other candidates.
  Finding finding(double floor) const;

  // The columns times their coefficients, as one column.
  Columns combined(const Problem& problem) const;

  Columns columns;
  double df = 0;
  double df_left = 0;
  double share = 0;  // of the residual sum of squares that the columns explain
  Vector coefficients;
};

// Copies of it share the values.
Columns stored_column(Vector values);

// Whether exact tests of this many columns are cheap enough to need no screening.
bool can_test_all(const Refit& fit, double columns);

// The candidates worth an exact test, from rough `shares` and the columns that each would add.
Indices shortlist(const Refit& fit, const Vector& shares, double columns_each, double floor);

}  // namespace lmvet::patterns
