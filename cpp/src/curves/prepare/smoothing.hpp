// Gaussian smoothing along a curve.
#pragma once

#include "curves/prepare/columns.hpp"

namespace flexform::curves {

// How values go on past the last row.
enum class Ends {
  wrap,     // a closed curve
  extend,   // an open curve's points, reflected through its ends, which therefore stay in place
  reflect,  // a quantity along an open curve
};

// `values` with `margin` more rows at each end. The margin must be shorter than the values.
Vectors pad(const Vectors& values, Index margin, Ends ends);

// Every `stride`-th row of `values` after smoothing over `sigma` rows.
Vectors smooth(const Vectors& values, double sigma, Ends ends, Index stride = 1);

}  // namespace flexform::curves
