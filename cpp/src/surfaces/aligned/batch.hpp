// Points side by side, so that the arithmetic on them is vector arithmetic.
#pragma once

#include "surfaces/mesh/oriented_tree.hpp"

// Compilers give up on inlining Eigen's expressions in a long loop, which doubles its time.
#ifdef __GNUC__
#define FLEXFORM_INLINE_ALL __attribute__((flatten))
#else
#define FLEXFORM_INLINE_ALL
#endif

namespace flexform::surfaces {

constexpr int kBatchSize = 8;

using Lanes = Eigen::Array<float, kBatchSize, 1>;
using Vectors = Eigen::Array<float, kBatchSize, 3>;  // one a row

struct Batch {
  Vectors positions, normals;

  OrientedPoint point(int lane) const { return {positions.row(lane), normals.row(lane)}; }
  void set(int lane, const OrientedPoint& point) {
    positions.row(lane) = point.position;
    normals.row(lane) = point.normal;
  }
};

inline Lanes dot(const Vectors& a, const Vectors& b) {
  return a.col(0) * b.col(0) + a.col(1) * b.col(1) + a.col(2) * b.col(2);
}

inline Vectors cross(const Vectors& a, const Vectors& b) {
  Vectors result;
  result.col(0) = a.col(1) * b.col(2) - a.col(2) * b.col(1);
  result.col(1) = a.col(2) * b.col(0) - a.col(0) * b.col(2);
  result.col(2) = a.col(0) * b.col(1) - a.col(1) * b.col(0);
  return result;
}

inline Vectors scaled(Vectors vectors, const Lanes& factors) {
  for (int axis = 0; axis < 3; ++axis) vectors.col(axis) *= factors;
  return vectors;
}

inline Vectors transformed(const Vectors& vectors, const Eigen::Matrix3f& matrix,
                           const Vector3& shift = Vector3::Zero()) {
  Vectors result;
  for (int axis = 0; axis < 3; ++axis) {
    result.col(axis) = matrix(axis, 0) * vectors.col(0) + matrix(axis, 1) * vectors.col(1) +
                       matrix(axis, 2) * vectors.col(2) + shift[axis];
  }
  return result;
}

}  // namespace flexform::surfaces
