// One rigid motion (eq. 12), under the product metric of eq. 16.
#pragma once

#include "lie/rotation.hpp"

namespace flexform::lie {

// The velocity of the geodesic of eq. 15: the spin is in the body's frame, the shift in space's.
template <int N>
struct Velocity {
  Spin<N> spin;
  Point<N> shift;

  Velocity operator*(double factor) const { return {factor * spin, factor * shift}; }
};

template <int N>
struct Motion {
  Rotation<N> rotation;
  Point<N> translation;

  // Eq. 4: the smallest rotation about the origin that turns p towards q, then what remains.
  static Motion between(const Point<N>& p, const Point<N>& q) {
    const double reach = q.squaredNorm();
    if (reach == 0) return {Rotation<N>::between(p, q), -p};
    return {Rotation<N>::between(p, q), q * (1 - std::sqrt(p.squaredNorm() / reach))};
  }
  // `m` is homogeneous.
  static Motion from_matrix(MatrixView m) {
    const Index n = m.rows() - 1;
    return {Rotation<N>::from_matrix(m.topLeftCorner(n, n)), m.col(n).head(n)};
  }

  Matrix matrix() const {
    const Index n = translation.size();
    Matrix m = Matrix::Identity(n + 1, n + 1);
    m.topLeftCorner(n, n) = rotation.matrix();
    m.col(n).head(n) = translation;
    return m;
  }
  Point<N> apply(const Point<N>& point) const { return rotation.apply(point) + translation; }
  Motion operator*(const Motion& other) const {
    return {rotation * other.rotation, apply(other.translation)};
  }
  Motion inverse() const { return {rotation.inverse(), -rotation.inverse().apply(translation)}; }

  // Eq. 13-15, as the Riemannian logarithm and exponential.
  Velocity<N> velocity_to(const Motion& other) const {
    return {(rotation.inverse() * other.rotation).log(), other.translation - translation};
  }
  Motion moved(const Velocity<N>& velocity) const {
    return {rotation * Rotation<N>::exp(velocity.spin, translation.size()),
            translation + velocity.shift};
  }

  // Eq. 18, squared.
  double squared_distance(const Motion& other) const {
    const Velocity<N> velocity = velocity_to(other);
    return 2 * velocity.spin.squaredNorm() + velocity.shift.squaredNorm();
  }
  // The same with the spectral norm for the Frobenius norm, as in the authors' code.
  double squared_spectral_distance(const Motion& other) const {
    const double angle = (rotation.inverse() * other.rotation).largest_angle();
    return angle * angle + (other.translation - translation).squaredNorm();
  }
};

}  // namespace flexform::lie
