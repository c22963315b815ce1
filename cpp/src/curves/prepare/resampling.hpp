// Values between the samples of a curve.
#pragma once

#include <algorithm>
#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Between the samples, and from the last back to the first if the curve is closed.
inline int segment_count(const Options& options) { return options.samples - !options.closed; }

struct Location {
  Index sample;
  double beyond;  // from 0 to 1
};

// Where a fractional sample number falls among `count` samples. It wraps around if `closed`,
// and is never more than a few turns out.
inline Location locate(double at, Index count, bool closed) {
  const auto size = static_cast<double>(count);
  if (!closed) at = std::clamp(at, 0.0, size - 1);
  while (at < 0) at += size;
  while (at >= size) at -= size;
  const auto sample = static_cast<Index>(at);
  return {sample, at - static_cast<double>(sample)};
}

// The piecewise-linear function through (x, y), where x never falls.
double interpolate(const std::vector<double>& x, const std::vector<double>& y, double at);

// The same at many positions, which are quickest in rising order.
std::vector<double> interpolate(const std::vector<double>& x, const std::vector<double>& y,
                                std::vector<double> at);

// The rows of `values` at fractional sample numbers, which wrap around if `closed`.
Matrix read_rows(MatrixView values, const std::vector<double>& at, bool closed);

// The same on a cubic through the points. Straight lines would shrink the curve between samples.
Matrix read_smoothly(const Matrix& points, const std::vector<double>& at, bool closed);

// The rows of `values` at the ends of `segments` equal steps.
Matrix read_evenly(MatrixView values, Index segments, bool closed);

// The samples with the midpoints between them.
Matrix dense_points(const PreparedCurve& curve);

// The points of a curve at fractional sample numbers, through its midpoints if it has them.
Matrix read_points(const PreparedCurve& curve, const std::vector<double>& at);

}  // namespace flexform::curves
