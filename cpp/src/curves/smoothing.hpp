// Gaussian smoothing along a curve.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

// How values go on past the last row.
enum class Ends {
  wrap,     // a closed curve
  extend,   // an open curve's points, reflected through its ends, which therefore stay in place
  reflect,  // a quantity along an open curve
};

// `values` with `margin` more rows at each end.
Matrix pad(MatrixView values, Index margin, Ends ends);

// Every `stride`-th row of `values` after smoothing over `sigma` rows.
Matrix smooth(MatrixView values, double sigma, Ends ends, Index stride = 1);

}  // namespace flexform::curves
