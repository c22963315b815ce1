// Arithmetic along a curve.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

// Vectors along a curve, one a row. Stored by columns, so that the arithmetic vectorises.
using Vectors = Eigen::ArrayXXd;
using Scalars = Eigen::ArrayXd;

template <class X, class Y>
Scalars dot(const X& x, const Y& y) {
  Scalars sum = x.col(0) * y.col(0) + x.col(1) * y.col(1);
  for (Index c = 2; c < x.cols(); ++c) sum += x.col(c) * y.col(c);
  return sum;
}

// The area of the parallelogram on each pair of vectors; signed only in the plane.
inline Scalars wedge(const Vectors& x, const Vectors& y) {
  if (x.cols() == 2) return x.col(0) * y.col(1) - x.col(1) * y.col(0);
  return (dot(x, x) * dot(y, y) - dot(x, y).square()).max(0.0).sqrt();
}

// The components of the vectors along `direction`.
template <class Direction>
Scalars along(const Vectors& vectors, const Direction& direction) {
  Scalars sum = direction[0] * vectors.col(0) + direction[1] * vectors.col(1);
  for (Index c = 2; c < vectors.cols(); ++c) sum += direction[c] * vectors.col(c);
  return sum;
}

}  // namespace flexform::curves
