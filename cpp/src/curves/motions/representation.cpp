#include "flexform/curves/representation.hpp"

#include <stdexcept>
#include <string>
#include <utility>

#include "core/settings.hpp"
#include "curves/motions/frames.hpp"
#include "curves/prepare/polyline.hpp"
#include "curves/tolerances.hpp"
#include "flexform/lie/groups.hpp"
#include "flexform/memory.hpp"

namespace flexform::curves {
namespace {

template <int N>
Motions<N> unpacked(const Matrix& stack) {
  const Index side = stack.cols();
  Motions<N> motions;
  for (Index row = 0; row < stack.rows(); row += side) {
    motions.push_back(lie::Motion<N>::from_matrix(stack.middleRows(row, side)));
  }
  return motions;
}

template <int N>
Matrix packed(const Motions<N>& motions, Index side) {
  Matrix stack(motions.size() * side, side);
  for (std::size_t i = 0; i < motions.size(); ++i) {
    stack.middleRows(i * side, side) = motions[i].matrix();
  }
  return stack;
}

std::string described(const Representation& curve) {
  const char* frames[] = {"authors", "centroid", "distant"};
  return std::to_string(curve.size()) + " motions in " + std::to_string(curve.dimension()) + "D (" +
         (curve.closed() ? "closed, " : "open, ") + frames[static_cast<int>(curve.frame())] +
         " frame)";
}

}  // namespace

Representation represent(const Matrix& placed, bool closed, Frame frame) {
  const Index n = placed.cols();
  Matrix motions = with_dimension(n, [&](auto dimension) {
    return packed(motions_of<decltype(dimension)::value>(placed, closed), n + 1);
  });
  return {std::move(motions), placed.row(0).transpose() - frame_anchor(frame, n),
          closed ? Closure::closed : Closure::open, frame};
}

Representation Representation::from_points(MatrixView points, Closure closure, Frame frame) {
  const bool closed = closure == Closure::closed;
  check_points(points, closed);
  const Index n = points.cols(), last = points.rows() - 1;
  require_memory(24.0 * static_cast<double>(points.rows() * (n + 1) * (n + 1)), "the motions");
  const double gap = (points.row(last) - points.row(0)).norm();
  const bool repeats = closed && gap <= kClosingGap * polygon_length(points, closed);
  const MatrixView kept = points.topRows(repeats ? last : last + 1);
  const double size = frame_size(kept, closed, frame);
  if (!(size >= kSmallestExtent)) throw std::invalid_argument("the curve spans less than 1e-140");
  return represent(in_frame(kept, size, frame), closed, frame);
}

Representation::Representation(Matrix motions, Vector offset, Closure closure, Frame frame)
    : motions_(std::move(motions)), offset_(std::move(offset)), closure_(closure), frame_(frame) {
  require_enumerator("closure", closure, Closure::closed);
  require_enumerator("frame", frame, Frame::distant);
  lie::se::check(motions_);
  if (motions_.rows() == 0) throw std::invalid_argument("a representation needs a motion");
  if (offset_.size() + 1 != motions_.cols() || !offset_.allFinite()) {
    throw std::invalid_argument("the offset must be finite, in the dimension of the motions");
  }
}

void Representation::check_comparable(const Representation& other) const {
  const bool same_size = size() == other.size() && dimension() == other.dimension();
  if (same_size && closure_ == other.closure_ && frame_ == other.frame_) return;
  throw std::invalid_argument("the curves must correspond point by point, but one has " +
                              described(*this) + " and the other " + described(other));
}

Matrix Representation::points_in_frame() const {
  const Matrix traced = with_dimension(dimension(), [&](auto n) {
    constexpr int N = decltype(n)::value;
    return trace<N>(unpacked<N>(motions_), frame_anchor(frame_, dimension()) + offset_);
  });
  return traced.topRows(size() + !closed());
}

Matrix Representation::points() const {
  Matrix points = points_in_frame();
  if (frame_ != Frame::distant) return points;
  points.rowwise() -= frame_anchor(frame_, dimension()).transpose();
  return points / frame_unit(frame_);
}

double Representation::distance(const Representation& other) const {
  check_comparable(other);
  return with_dimension(dimension(), [&](auto n) {
    constexpr int N = decltype(n)::value;
    const double length =
        motions_distance(unpacked<N>(motions_), unpacked<N>(other.motions_), frame_);
    return length / frame_unit(frame_);
  });
}

double Representation::absolute_distance(const Representation& other) const {
  check_comparable(other);
  const Matrix from = points_in_frame(), to = other.points_in_frame();
  return with_dimension(dimension(), [&](auto n) {
    constexpr int N = decltype(n)::value;
    const auto identity =
        lie::Motion<N>::from_matrix(Matrix::Identity(dimension() + 1, dimension() + 1));
    Motions<N> moves;  // eq. 21
    for (Index i = 0; i < from.rows(); ++i) {
      moves.push_back(lie::Motion<N>::between(point_at<N>(from, i), point_at<N>(to, i)));
    }
    return motions_distance(Motions<N>(moves.size(), identity), moves, frame_) / frame_unit(frame_);
  });
}

Representation Representation::interpolate(const Representation& other, double t) const {
  check_comparable(other);
  return {lie::se::geodesic(motions_, other.motions_, Vector::Constant(size(), t)),
          offset_ + t * (other.offset_ - offset_), closure_, frame_};
}

Representation Representation::inverse() const {
  return {lie::se::inverse(motions_), -offset_, closure_, frame_};
}

Representation Representation::operator*(const Representation& other) const {
  check_comparable(other);
  return {lie::se::product(motions_, other.motions_), offset_ + other.offset_, closure_, frame_};
}

}  // namespace flexform::curves
