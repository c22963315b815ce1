// Values between the samples of a curve.
#pragma once

#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Between the samples, and from the last back to the first if the curve is closed.
inline int segment_count(const Options& options) { return options.samples - !options.closed; }

// The rows of `values` at fractional sample numbers, which wrap around if `closed`.
Matrix read_rows(MatrixView values, const std::vector<double>& at, bool closed);

// The rows of `values` at the ends of `segments` equal steps.
Matrix read_evenly(MatrixView values, Index segments, bool closed);

// The samples with the midpoints between them.
Matrix dense_points(const PreparedCurve& curve);

// The points of a curve at fractional sample numbers, through its midpoints if it has them.
Matrix read_points(const PreparedCurve& curve, const std::vector<double>& at);

}  // namespace flexform::curves
