// What the features of local detail have in common.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "flexform/matrix.hpp"

namespace flexform::curves {

// Vectors along a curve, one a row. Stored by columns, so that arithmetic along the curve
// vectorises.
using Track = Eigen::ArrayXXd;
using Signal = Eigen::ArrayXd;

// When a feature changes sign.
enum class Parity {
  even,       // never
  side,       // left from right: on reversing or mirroring a planar curve
  lean,       // on mirroring a planar curve
  direction,  // ahead from behind: on reversing
};

inline bool changes_sign(Parity parity, Index dimension, bool reversed, bool mirrored) {
  if (parity == Parity::direction) return reversed;
  if (parity == Parity::even || dimension > 2) return false;
  return parity == Parity::side ? reversed != mirrored : mirrored;
}

// A feature is stored as a byte, times its weight, so that L1 differences of bytes are costs.
struct Feature {
  double weight;
  Parity parity;
};

inline std::int8_t to_byte(double value) {
  return static_cast<std::int8_t>(static_cast<int>(std::clamp(value, -127.0, 127.0) + 128.5) - 128);
}

template <class X, class Y>
Signal dot(const X& x, const Y& y) {
  Signal sum = x.col(0) * y.col(0);
  for (Index c = 1; c < x.cols(); ++c) sum += x.col(c) * y.col(c);
  return sum;
}

// The area of the parallelogram on each pair of vectors; signed only in the plane.
template <class X, class Y>
Signal wedge(const X& x, const Y& y) {
  if (x.cols() == 2) return x.col(0) * y.col(1) - x.col(1) * y.col(0);
  return (dot(x, x) * dot(y, y) - dot(x, y).square()).max(0).sqrt();
}

}  // namespace flexform::curves
