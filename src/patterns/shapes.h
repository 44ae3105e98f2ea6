// The curves tried along an axis. None changes with the axis's units or origin.
#pragma once

#include "patterns/finding.h"

namespace lmvet::patterns {

Columns square(const Axis& axis);

// The logarithm of the distance from a point just below the smallest value.
Columns logarithm(const Axis& axis);

// A natural cubic spline without its straight line: `knots` - 2 columns.
Columns natural_spline(const Axis& axis, Index knots);

// A natural spline that bends one way and then as much the other.
Columns s_shape(const Axis& axis);

// Cubic B-splines on `pieces` intervals. With the straight line they give `pieces` + 3 columns.
Columns b_spline(const Axis& axis, Index pieces);

}  // namespace lmvet::patterns
