#include "lie/rotation.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <stdexcept>
#include <vector>

namespace flexform::lie {
namespace {

Matrix product(const Matrix& a, const Matrix& b) { return a.lazyProduct(b); }

Matrix wedge(const Turn& turn) {
  return turn.towards.lazyProduct(turn.from.transpose()) -
         turn.from.lazyProduct(turn.towards.transpose());
}

// A rotation turns mutually orthogonal planes, which are the blocks of its real Schur form. This
// stays accurate at a half turn, where the skew part of the matrix vanishes.
std::vector<Turn> planes_of(const Matrix& rotation, bool with_bases) {
  const Index n = rotation.rows();
  // Without the identity, small angles keep their relative precision.
  const Eigen::MatrixXd shifted = rotation - Matrix::Identity(n, n);
  Eigen::RealSchur<Eigen::MatrixXd> schur(n);
  schur.setMaxIterations(1000 * n).compute(shifted, with_bases);
  if (schur.info() != Eigen::Success) throw std::runtime_error("a Schur form did not converge");
  const Eigen::MatrixXd& blocks = schur.matrixT();
  std::vector<Turn> turns;
  const auto add = [&](double angle, Index i, Index j) {
    turns.push_back({angle, {}, {}});
    if (!with_bases) return;
    turns.back().from = schur.matrixU().col(i);
    turns.back().towards = schur.matrixU().col(j);
  };
  Index flipped = -1;  // an axis with eigenvalue -1 that has no partner yet
  for (Index i = 0; i < n; ++i) {
    if (i + 1 < n && blocks(i + 1, i) != 0) {
      const double across = blocks(i + 1, i) - blocks(i, i + 1);
      add(std::atan2(across, 2 + blocks(i, i) + blocks(i + 1, i + 1)), i, i + 1);
      ++i;
    } else if (blocks(i, i) < -1) {
      if (flipped >= 0) add(kPi, flipped, i);
      flipped = flipped >= 0 ? -1 : i;
    }
  }
  return turns;
}

// Rodrigues' formula and its integral, for a skew matrix that turns a single plane.
Exponential single_plane_exponential(const Matrix& skew) {
  const double angle = skew.norm() / std::sqrt(2.0), square = angle * angle;
  const auto sinc = [](double x) { return x > 0 ? std::sin(x) / x : 1; };
  const double first = sinc(angle), second = sinc(angle / 2) * sinc(angle / 2) / 2;
  const double third = angle < 1e-4 ? 1. / 6 : (1 - first) / square;
  const Matrix identity = Matrix::Identity(skew.rows(), skew.rows()), twice = product(skew, skew);
  return {identity + first * skew + second * twice, identity + second * skew + third * twice};
}

}  // namespace

Turn turn_between(const Vector& p, const Vector& q) {
  const Index n = p.size();
  if (p.squaredNorm() == 0 || q.squaredNorm() == 0) return {0, Vector::Zero(n), Vector::Zero(n)};
  const Vector from = p / p.norm(), to = q / q.norm();
  const double along = from.dot(to);
  Vector towards = to - along * from;
  towards -= from.dot(towards) * from;
  const double across = towards.norm();
  if (across < 1e-15) {
    Index axis = 0;
    from.cwiseAbs().minCoeff(&axis);
    towards = Vector::Unit(n, axis) - from[axis] * from;
  }
  return {std::atan2(across, along), from, towards / towards.norm()};
}

Matrix skew_matrix(const Vector& spin, Index n) {
  Matrix lower = Matrix::Zero(n, n);
  if (n == 3) {
    lower(2, 1) = spin[0];
    lower(2, 0) = -spin[1];
    lower(1, 0) = spin[2];
  } else {
    for (Index j = 1; j < n; ++j) lower.row(j).head(j) = spin.segment(spin_size(j), j).transpose();
  }
  return lower - lower.transpose();
}

Vector spin_of(MatrixView skew) {
  const Index n = skew.rows();
  const Matrix exact = (skew - skew.transpose()) / 2;
  if (n == 3) return Point<3>(exact(2, 1), exact(0, 2), exact(1, 0));
  Vector spin(spin_size(n));
  for (Index j = 1; j < n; ++j) spin.segment(spin_size(j), j) = exact.row(j).head(j).transpose();
  return spin;
}

// Each case gives the quaternion times one of its own entries: the largest, for precision.
Rotation<3> Rotation<3>::from_matrix(const Square<3>& m) {
  const Point<3> axis(m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1));
  Index i = 0;
  if (m.trace() >= m.diagonal().maxCoeff(&i)) return normalised(1 + m.trace(), axis);
  Point<3> vector = m.col(i) + m.row(i).transpose();
  vector[i] += 1 - m.trace();
  return normalised(axis[i], vector);
}

Square<3> Rotation<3>::matrix() const {
  Square<3> m;
  for (int c = 0; c < 3; ++c) m.col(c) = apply(Point<3>::Unit(c));
  return m;
}

Rotation<3> Rotation<3>::obtuse(const Point<3>& p, const Point<3>& q) {
  const Turn turn = turn_between(p, q);
  return exp(turn.angle * cross(turn.from, turn.towards), 3);
}

Rotation<kAny> Rotation<kAny>::exp(const Vector& spin, Index n) {
  return Rotation(exponential_of(skew_matrix(spin, n)).value);
}

Rotation<kAny> Rotation<kAny>::between(const Vector& p, const Vector& q) {
  const Turn turn = turn_between(p, q);
  const Matrix plane = turn.from.lazyProduct(turn.from.transpose()) +
                       turn.towards.lazyProduct(turn.towards.transpose());
  return Rotation(Matrix::Identity(p.size(), p.size()) + std::sin(turn.angle) * wedge(turn) +
                  (std::cos(turn.angle) - 1) * plane);
}

Vector Rotation<kAny>::log() const {
  const Index n = matrix_.rows();
  if ((matrix_ - Matrix::Identity(n, n)).norm() < 2e-3) {
    // The skew part is sinh of the logarithm; three terms of asinh reach double precision.
    const Matrix sinh = (matrix_ - matrix_.transpose()) / 2, square = product(sinh, sinh);
    const Matrix cube = product(sinh, square);
    return spin_of(Matrix(sinh - cube / 6 + 3. / 40 * product(cube, square)));
  }
  Matrix skew = Matrix::Zero(n, n);
  for (const Turn& turn : planes_of(matrix_, true)) skew += turn.angle * wedge(turn);
  return spin_of(skew);
}

double Rotation<kAny>::largest_angle() const {
  double largest = 0;
  for (const Turn& turn : planes_of(matrix_, false)) {
    largest = std::max(largest, std::abs(turn.angle));
  }
  return largest;
}

Rotation<kAny> Rotation<kAny>::operator*(const Rotation& other) const {
  return Rotation(product(matrix_, other.matrix_));
}

// Beyond space: a Taylor series on a fraction of the matrix, which is then doubled.
Exponential exponential_of(const Matrix& skew) {
  const Index n = skew.rows();
  if (n <= 3) return single_plane_exponential(skew);
  int doublings = 0;
  std::frexp(2 * skew.norm(), &doublings);
  doublings = std::max(doublings, 0);
  const Matrix step = std::ldexp(1.0, -doublings) * skew;
  Matrix term = Matrix::Identity(n, n);
  Exponential result{term, term};
  for (double k = 1; term.norm() > 1e-17; ++k) {
    term = product(term, step) / k;
    result.value += term;
    result.mean += term / (k + 1);
  }
  for (; doublings > 0; --doublings) {
    result.mean = (result.mean + product(result.value, result.mean)) / 2;
    result.value = product(result.value, result.value);
  }
  return result;
}

double determinant(const Matrix& square) {
  if (square.rows() == 2) return Square<2>(square).determinant();
  if (square.rows() == 3) return Square<3>(square).determinant();
  return Eigen::PartialPivLU<Matrix>(square).determinant();
}

Vector solve(const Matrix& square, const Vector& right) {
  if (square.rows() == 2) return Square<2>(square).inverse().lazyProduct(right);
  if (square.rows() == 3) return Square<3>(square).inverse().lazyProduct(right);
  return Eigen::PartialPivLU<Matrix>(square).solve(right);
}

}  // namespace flexform::lie
