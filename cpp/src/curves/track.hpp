// Arithmetic along a curve.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

// Vectors along a curve, one a row. Stored by columns, so that the arithmetic vectorises.
using Track = Eigen::ArrayXXd;
using Signal = Eigen::ArrayXd;

template <class X, class Y>
Signal dot(const X& x, const Y& y) {
  Signal sum = x.col(0) * y.col(0) + x.col(1) * y.col(1);
  for (Index c = 2; c < x.cols(); ++c) sum += x.col(c) * y.col(c);
  return sum;
}

// The area of the parallelogram on each pair of vectors; signed only in the plane.
inline Signal wedge(const Track& x, const Track& y) {
  if (x.cols() == 2) return x.col(0) * y.col(1) - x.col(1) * y.col(0);
  return (dot(x, x) * dot(y, y) - dot(x, y).square()).max(0.0).sqrt();
}

// The components of the vectors along `direction`.
template <class Direction>
Signal along(const Track& vectors, const Direction& direction) {
  Signal sum = direction[0] * vectors.col(0) + direction[1] * vectors.col(1);
  for (Index c = 2; c < vectors.cols(); ++c) sum += direction[c] * vectors.col(c);
  return sum;
}

}  // namespace flexform::curves
