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

// Row i of `values`, for any i, into `row`.
void continued_row(MatrixView values, Index i, Ends ends, double* row);

// Every `stride`-th row of `values` after smoothing over `sigma` rows.
Matrix smooth(MatrixView values, double sigma, Ends ends, Index stride = 1);

}  // namespace flexform::curves
