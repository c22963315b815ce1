// One rotation of N-space, with the same interface for every N: an angle in the plane, a unit
// quaternion in space, and a matrix beyond. The first two never touch the heap.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/dimension.hpp"
#include "flexform/matrix.hpp"

namespace flexform::lie {

constexpr double kPi = 3.14159265358979323846;

template <int N>
using Point = Eigen::Matrix<double, N, 1, Eigen::DontAlign>;
template <int N>
using Square = Eigen::Matrix<double, N, N, Eigen::RowMajor | Eigen::DontAlign>;
// The n (n - 1) / 2 free entries of a skew matrix. Its Frobenius norm is sqrt(2) times theirs.
template <int N>
using Spin = Point<N == kAny ? kAny : N * (N - 1) / 2>;

inline Index spin_size(Index n) { return n * (n - 1) / 2; }

// std::atan2, by its series for the small angles between neighbouring samples.
inline double angle_of(double across, double along) {
  if (!(16 * std::abs(across) < along)) return std::atan2(across, along);
  const double x = across / along, x2 = x * x, x4 = x2 * x2;
  const double tail =
      (1. / 3 - x2 * (1. / 5)) + x4 * ((1. / 7 - x2 * (1. / 9)) + x4 * (1. / 11 - x2 * (1. / 13)));
  return x - x * x2 * tail;
}

// The turn from one vector towards another, as an angle and an orthonormal basis of its plane.
struct Turn {
  double angle = 0;
  Vector from, towards;
};
// Zero vectors give no turn; opposite ones a half turn in one of the planes that hold them.
Turn turn_between(const Vector& p, const Vector& q);

// The coordinate of a spin for the axes i < j is the skew matrix's entry (j, i), except in space,
// where the spin is the rotation vector.
Matrix skew_matrix(const Vector& spin, Index n);
Vector spin_of(MatrixView skew);

template <int N>
class Rotation;

template <>
class Rotation<2> {
 public:
  Rotation() = default;
  static Rotation from_matrix(const Square<2>& m) {
    return Rotation(std::atan2(m(1, 0) - m(0, 1), m(0, 0) + m(1, 1)));
  }
  static Rotation exp(const Spin<2>& spin, Index) {
    return Rotation(std::abs(spin[0]) <= kPi ? spin[0] : std::remainder(spin[0], 2 * kPi));
  }
  // The smallest rotation that turns p towards q.
  static Rotation between(const Point<2>& p, const Point<2>& q) {
    const double across = p[0] * q[1] - p[1] * q[0], along = p.dot(q);
    return Rotation(across == 0 && along == 0 ? 0 : angle_of(across, along));
  }

  Square<2> matrix() const {
    const double cosine = std::cos(angle_), sine = std::sin(angle_);
    return (Square<2>() << cosine, -sine, sine, cosine).finished();
  }
  Spin<2> log() const { return Spin<2>::Constant(angle_); }
  double largest_angle() const { return std::abs(angle_); }
  Rotation inverse() const { return Rotation(-angle_); }
  Rotation operator*(const Rotation& other) const {
    const double sum = angle_ + other.angle_;
    return Rotation(std::abs(sum) <= kPi ? sum : sum - std::copysign(2 * kPi, sum));
  }
  Point<2> apply(const Point<2>& point) const { return matrix() * point; }

 private:
  explicit Rotation(double angle) : angle_(angle) {}
  double angle_ = 0;  // in [-pi, pi]
};

// Not Eigen's quaternion: for the small turns between samples, its angularDistance takes 2.5 times
// as long as this, and its FromTwoVectors 1.25 times.
template <>
class Rotation<3> {
 public:
  Rotation() = default;
  static Rotation from_matrix(const Square<3>& m);
  static Rotation exp(const Spin<3>& spin, Index) {
    const double angle = spin.norm();
    return {std::cos(angle / 2), spin * (angle > 0 ? std::sin(angle / 2) / angle : 0.5)};
  }
  static Rotation between(const Point<3>& p, const Point<3>& q) {
    const double along = p.dot(q);
    if (!(along > 0)) return obtuse(p, q);
    return normalised(std::sqrt(p.squaredNorm() * q.squaredNorm()) + along, cross(p, q));
  }

  Square<3> matrix() const;
  Spin<3> log() const {
    const double sine = vector_.norm();
    return vector_ * std::copysign(sine > 0 ? largest_angle() / sine : 2, scalar_);
  }
  double largest_angle() const { return 2 * angle_of(vector_.norm(), std::abs(scalar_)); }
  Rotation inverse() const { return {scalar_, -vector_}; }
  Rotation operator*(const Rotation& other) const {
    return {scalar_ * other.scalar_ - vector_.dot(other.vector_),
            scalar_ * other.vector_ + other.scalar_ * vector_ + cross(vector_, other.vector_)};
  }
  Point<3> apply(const Point<3>& point) const {
    const Point<3> twice = 2 * cross(vector_, point);
    return point + (scalar_ * twice + cross(vector_, twice));
  }

 private:
  Rotation(double scalar, const Point<3>& vector) : scalar_(scalar), vector_(vector) {}
  static Rotation normalised(double scalar, const Point<3>& vector) {
    const double scale = 1 / std::sqrt(scalar * scalar + vector.squaredNorm());
    return {scalar * scale, vector * scale};
  }
  static Rotation obtuse(const Point<3>& p, const Point<3>& q);
  static Point<3> cross(const Point<3>& a, const Point<3>& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  }

  double scalar_ = 1;
  Point<3> vector_ = Point<3>::Zero();
};

template <>
class Rotation<kAny> {
 public:
  Rotation() = default;
  static Rotation from_matrix(const Matrix& m) { return Rotation(m); }
  static Rotation exp(const Vector& spin, Index n);
  static Rotation between(const Vector& p, const Vector& q);

  const Matrix& matrix() const { return matrix_; }
  Vector log() const;
  double largest_angle() const;
  Rotation inverse() const { return Rotation(matrix_.transpose()); }
  Rotation operator*(const Rotation& other) const;
  Vector apply(const Vector& point) const { return matrix_.lazyProduct(point); }

 private:
  explicit Rotation(Matrix matrix) : matrix_(std::move(matrix)) {}
  Matrix matrix_;
};

// exp(W), and the mean of exp(t W) over t from 0 to 1, which the exponential of SE(n) needs.
struct Exponential {
  Matrix value, mean;
};
Exponential exponential_of(const Matrix& skew);

double determinant(const Matrix& square);
Vector solve(const Matrix& square, const Vector& right);

}  // namespace flexform::lie
