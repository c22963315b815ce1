// A curve as a sequence of rigid motions (section 3). Nothing here resamples a curve.
#pragma once

#include "flexform/curves/options.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

// Motions turn about the origin, so they depend on where the curve stands.
enum class Frame {
  authors,   // eq. 1, then the first point at (1, 0, ...); eq. 18 with the spectral norm
  centroid,  // eq. 1; the only frame in which Proposition 1 holds
  distant,   // length 1e-3, centroid at (sqrt 2, 0, ...); points and distances are scaled back
};

// An element of SE(n)^z: a curve, or a deformation of curves. Two that are combined must agree in
// frame, closure and size, or std::invalid_argument is thrown.
class Representation {
 public:
  // Eq. 3 and 4. A closed curve's repeated first point is dropped.
  static Representation from_points(MatrixView points, Closure closure,
                                    Frame frame = Frame::authors);

  // `motions` are homogeneous matrices, one under another, as in flexform/lie/groups.hpp.
  Representation(Matrix motions, Vector offset, Closure closure, Frame frame);

  // There is no move, which would leave a curve without motions behind.
  Representation(const Representation&) = default;
  Representation& operator=(const Representation&) = default;

  const Matrix& motions() const { return motions_; }
  // From the frame's anchor to the first point, which the motions do not fix. Products add it.
  const Vector& offset() const { return offset_; }
  bool closed() const { return closure_ == Closure::closed; }
  Frame frame() const { return frame_; }
  Index dimension() const { return offset_.size(); }
  Index size() const { return motions_.rows() / motions_.cols(); }

  // Eq. 5. A closed curve's last motion, back to the start, is not applied.
  Matrix points() const;

  double distance(const Representation& other) const;                       // eq. 20
  double absolute_distance(const Representation& other) const;              // eq. 23
  Representation interpolate(const Representation& other, double t) const;  // eq. 19

  // Motion by motion.
  Representation inverse() const;
  Representation operator*(const Representation& other) const;

  // Eq. 6: left_deformation(other) * *this is other.
  Representation left_deformation(const Representation& other) const { return other * inverse(); }
  // Eq. 7: *this * right_deformation(other) is other.
  Representation right_deformation(const Representation& other) const { return inverse() * other; }

  void check_comparable(const Representation& other) const;

 private:
  Matrix points_in_frame() const;

  Matrix motions_;
  Vector offset_;
  Closure closure_;
  Frame frame_;
};

}  // namespace flexform::curves
