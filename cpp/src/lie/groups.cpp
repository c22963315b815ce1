#include "flexform/lie/groups.hpp"

#include <stdexcept>
#include <string>

#include "lie/motion.hpp"
#include "lie/procrustes.hpp"
#include "lie/weights.hpp"

namespace flexform::lie {
namespace {

constexpr double kMembershipTolerance = 1e-5;  // admits matrices kept in single precision
constexpr double kLargestSpin = 1e6;           // beyond it, exp would leave the group
constexpr double kLargestEntry = 1e150;        // its square is finite
constexpr double kMeanTolerance = 1e-13;
constexpr int kMeanIterations = 1000;

enum class Kind { rotation, skew, motion, twist };

// A checked stack of matrices.
class Stack {
 public:
  Stack(const MatrixView& matrices, Kind kind)
      : matrices_(matrices),
        kind_(kind),
        side_(matrices.cols()),
        n_(kind == Kind::motion || kind == Kind::twist ? side_ - 1 : side_) {
    if (n_ < 2 || matrices.rows() % side_ != 0) {
      throw std::invalid_argument("expected square matrices of at least " +
                                  std::to_string(2 + side_ - n_) + " rows");
    }
    for (Index i = 0; i < count(); ++i) {
      if (const char* cause = fault(i)) {
        throw std::invalid_argument("matrix " + std::to_string(i) + " " + cause);
      }
    }
  }

  Index count() const { return matrices_.rows() / side_; }
  Index side() const { return side_; }
  Index dimension() const { return n_; }
  MatrixView linear(Index i) const { return matrices_.block(i * side_, 0, n_, n_); }
  Vector translation(Index i) const { return matrices_.col(n_).segment(i * side_, n_); }

  // A rotation is read as a motion without translation.
  template <int N>
  Motion<N> motion(Index i) const {
    if (side_ > n_) return Motion<N>::from_matrix(matrices_.middleRows(i * side_, side_));
    return {Rotation<N>::from_matrix(linear(i)), Point<N>::Zero(n_)};
  }

  const Stack& paired_with(const Stack& other) const {
    if (side_ != other.side_ || count() != other.count()) {
      throw std::invalid_argument("the two arguments differ in size");
    }
    return *this;
  }

  // The stack of make(dimension, i), each a homogeneous matrix that is cut to this stack's side.
  template <class Make>
  Matrix map(const Make& make) const {
    Matrix result(matrices_.rows(), side_);
    with_dimension(n_, [&](auto dimension) {
      for (Index i = 0; i < count(); ++i) {
        result.middleRows(i * side_, side_) = make(dimension, i).topLeftCorner(side_, side_);
      }
    });
    return result;
  }

 private:
  const char* fault(Index i) const {
    const auto whole = matrices_.middleRows(i * side_, side_);
    if (!whole.allFinite()) return "holds NaN or infinity";
    if (whole.cwiseAbs().maxCoeff() > kLargestEntry) return "has an entry above 1e150";
    if (side_ > n_) {
      const double corner = kind_ == Kind::motion ? 1 : 0;
      if (whole.row(n_).head(n_).norm() + std::abs(whole(n_, n_) - corner) > kMembershipTolerance) {
        return kind_ == Kind::motion ? "is not a rigid motion: its last row is not (0, ..., 0, 1)"
                                     : "is not a twist: its last row is not zero";
      }
    }
    const Matrix m = linear(i);
    if (kind_ == Kind::skew || kind_ == Kind::twist) {
      if (m.norm() > kLargestSpin) return "turns by more than a million radians";
      const bool skew = (m + m.transpose()).norm() <= kMembershipTolerance * (1 + m.norm());
      return skew ? nullptr : "is not skew-symmetric in its rotation part";
    }
    const Matrix error = m.lazyProduct(m.transpose()) - Matrix::Identity(n_, n_);
    if (error.cwiseAbs().maxCoeff() > kMembershipTolerance) return "scales or shears";
    return determinant(m) < 0 ? "is a reflection" : nullptr;
  }

  const MatrixView& matrices_;
  Kind kind_;
  Index side_, n_;
};

Matrix homogeneous(const Matrix& linear, const Vector& translation, double corner) {
  const Index n = linear.rows();
  Matrix m = Matrix::Zero(n + 1, n + 1);
  m.topLeftCorner(n, n) = linear;
  m.col(n).head(n) = translation;
  m(n, n) = corner;
  return m;
}

template <int N>
Matrix rotation_log(const Stack& stack, Index i) {
  return skew_matrix(Rotation<N>::from_matrix(stack.linear(i)).log(), stack.dimension());
}

Matrix geodesics(const Stack& a, const Stack& b, VectorView times) {
  if (times.size() != a.count()) throw std::invalid_argument("expected one time for each pair");
  if (!(times.array().abs() <= kLargestSpin).all()) {
    throw std::invalid_argument("t must be finite, and at most a million");
  }
  return a.paired_with(b).map([&](auto dimension, Index i) {
    constexpr int N = decltype(dimension)::value;
    const Motion<N> start = a.motion<N>(i);
    return start.moved(start.velocity_to(b.motion<N>(i)) * times[i]).matrix();
  });
}

Vector distances(const Stack& a, const Stack& b) {
  Vector result(a.paired_with(b).count());
  with_dimension(a.dimension(), [&](auto dimension) {
    constexpr int N = decltype(dimension)::value;
    for (Index i = 0; i < a.count(); ++i) {
      result[i] = std::sqrt(a.motion<N>(i).squared_distance(b.motion<N>(i)));
    }
  });
  return result;
}

// Gradient descent on eq. 37 from the chordal mean, a start that ignores the members' order.
template <int N>
Mean karcher_mean(const Stack& stack, const std::vector<double>& weights) {
  const Index n = stack.dimension();
  std::vector<Rotation<N>> rotations;
  Matrix sum = Matrix::Zero(n, n), nearest(n, n);
  Point<N> translation = Point<N>::Zero(n);
  for (Index i = 0; i < stack.count(); ++i) {
    const Motion<N> member = stack.motion<N>(i);
    rotations.push_back(member.rotation);
    sum += weights[i] * stack.linear(i);
    translation += weights[i] * member.translation;
  }
  best_rotation(sum, nearest);
  Rotation<N> mean = Rotation<N>::from_matrix(nearest);
  bool converged = false;
  for (int iteration = 0; iteration < kMeanIterations && !converged; ++iteration) {
    const Rotation<N> back = mean.inverse();
    Spin<N> step = Spin<N>::Zero(spin_size(n));
    for (Index i = 0; i < stack.count(); ++i) step += weights[i] * (back * rotations[i]).log();
    mean = mean * Rotation<N>::exp(step, n);
    converged = step.norm() <= kMeanTolerance * static_cast<double>(n);
  }
  const Matrix matrix = Motion<N>{mean, translation}.matrix();
  return {matrix.topLeftCorner(stack.side(), stack.side()), converged};
}

Mean mean_of(const Stack& stack, const std::vector<double>& weights) {
  return with_dimension(stack.dimension(), [&](auto dimension) {
    return karcher_mean<decltype(dimension)::value>(stack, unit_weights(weights, stack.count()));
  });
}

Exponential exponential_at(const Stack& stack, Index i) {
  return exponential_of((stack.linear(i) - stack.linear(i).transpose()) / 2);
}

}  // namespace

namespace so {

Matrix log(MatrixView rotations) {
  const Stack stack(rotations, Kind::rotation);
  return stack.map(
      [&](auto dimension, Index i) { return rotation_log<decltype(dimension)::value>(stack, i); });
}

Matrix exp(MatrixView skews) {
  const Stack stack(skews, Kind::skew);
  return stack.map([&](auto, Index i) { return exponential_at(stack, i).value; });
}

Matrix geodesic(MatrixView a, MatrixView b, VectorView times) {
  return geodesics({a, Kind::rotation}, {b, Kind::rotation}, times);
}

Vector distance(MatrixView a, MatrixView b) {
  return distances({a, Kind::rotation}, {b, Kind::rotation});
}

Mean mean(MatrixView rotations, const std::vector<double>& weights) {
  return mean_of({rotations, Kind::rotation}, weights);
}

}  // namespace so

namespace se {

Matrix log(MatrixView motions) {
  const Stack stack(motions, Kind::motion);
  return stack.map([&](auto dimension, Index i) {
    const Matrix skew = rotation_log<decltype(dimension)::value>(stack, i);
    return homogeneous(skew, solve(exponential_of(skew).mean, stack.translation(i)), 0);
  });
}

Matrix exp(MatrixView twists) {
  const Stack stack(twists, Kind::twist);
  return stack.map([&](auto, Index i) {
    const Exponential turn = exponential_at(stack, i);
    return homogeneous(turn.value, turn.mean.lazyProduct(stack.translation(i)), 1);
  });
}

Matrix geodesic(MatrixView a, MatrixView b, VectorView times) {
  return geodesics({a, Kind::motion}, {b, Kind::motion}, times);
}

Vector distance(MatrixView a, MatrixView b) {
  return distances({a, Kind::motion}, {b, Kind::motion});
}

Mean mean(MatrixView motions, const std::vector<double>& weights) {
  return mean_of({motions, Kind::motion}, weights);
}

Matrix inverse(MatrixView motions) {
  const Stack stack(motions, Kind::motion);
  return stack.map([&](auto dimension, Index i) {
    return stack.motion<decltype(dimension)::value>(i).inverse().matrix();
  });
}

Matrix product(MatrixView a, MatrixView b) {
  const Stack left(a, Kind::motion), right(b, Kind::motion);
  return left.paired_with(right).map([&](auto dimension, Index i) {
    constexpr int N = decltype(dimension)::value;
    return (left.motion<N>(i) * right.motion<N>(i)).matrix();
  });
}

void check(MatrixView motions) { static_cast<void>(Stack(motions, Kind::motion)); }

}  // namespace se
}  // namespace flexform::lie
