// The energy of warp.hpp, and its Gauss-Newton steps.
//
// Node k lies at x = p - share u on a, and at y = p + (1 - share) u on b, where y is counted in the
// direction that is matched. The p are fixed, and the offsets u are the unknowns.
#pragma once

#include <vector>

#include "curves/freedom.hpp"
#include "curves/lattice/bordered_system.hpp"
#include "curves/lattice/spline.hpp"
#include "curves/pose.hpp"
#include "curves/statistics/chord_space.hpp"

namespace flexform::curves {

// What stays the same while one path is warped.
struct WarpLayout {
  std::vector<double> p;    // one for the start, and one for the end of each segment
  std::vector<int> pinned;  // the nodes that may not move
  double share, direction;
  bool mirrored;

  double x(const Vector& u, Index k) const { return p[k] - share * u[k < u.size() ? k : 0]; }
  double y(const Vector& u, Index k) const { return p[k] + (1 - share) * u[k < u.size() ? k : 0]; }
};

template <int N, Velocity kVelocity>
class WarpEnergy {
  using Point = lie::Point<N>;
  using Square = Eigen::Matrix<double, N, N, Eigen::DontAlign>;

 public:
  WarpEnergy(const Options& options, Index dimension)
      : largest_turn_(largest_turn(options)),
        n_(dimension),
        count_(options.samples),
        edges_(segment_count(options)),
        place_weight_(kPlaceWeight / static_cast<double>(edges_ * edges_)),
        nodes_(count_ + 1),
        chords_(edges_),
        covariance_(n_, n_),
        rotation_(n_, n_) {}

  // All three must outlast the calls below.
  void begin(const Spline<N>& a, const Spline<N>& b, const WarpLayout& layout) {
    a_ = &a;
    b_ = &b;
    layout_ = &layout;
    for (Node& node : nodes_) node.free = 1;
    for (const int k : layout.pinned) nodes_[k].free = 0;
    a_is_read_ = false;
  }

  // Reads both curves, fits the rotation, and returns the energy. The other calls are of the last
  // u.
  double evaluate(const Vector& u) {
    read(u);
    fit_rotation();
    double places = 0, energy = 0;
    for (Index k = 0; k < count_; ++k) places += (nodes_[k].a - nodes_[k].b).squaredNorm();
    for (Index k = 0; k < edges_; ++k) {
      Chord& chord = chords_[k];
      chord.residual = chord.a - velocity(nodes_[k + 1].b - nodes_[k].b);
      energy += chord.residual.squaredNorm() + stretch(u[after(k)] - u[k], k);
    }
    return energy + place_weight_ * places;
  }

  const Matrix& rotation() const { return rotation_; }

  // By which to choose between the poses of a pair.
  double misfit() const {
    const auto edges = static_cast<double>(edges_);
    double chords = 0, curvatures = 0;
    for (Index k = 0; k < edges_; ++k) {
      chords += chords_[k].residual.squaredNorm();
      if (after(k) < edges_)
        curvatures += (chords_[after(k)].residual - chords_[k].residual).squaredNorm();
    }
    return chords / edges + kCurvatureWeight * edges * curvatures;
  }

  // On a round curve, sliding every point is much like turning it, and steps that took turns at the
  // two would crawl. So that one turn is an unknown too.
  const Vector& gauss_newton_step() {
    const Square spin = sliding_turn();
    system_.reset(count_, kDamping);
    double corner = 0, corner_right = 0;
    // What the edge before a node adds to that node's row.
    double diagonal = 0, right = 0, border = 0;
    for (Index k = 0; k < count_; ++k) {
      const Node &node = nodes_[k], &next = nodes_[k + 1];
      const Point gap = node.a - node.b, turned = spin.lazyProduct(node.b);
      const Point by_offset = node.free * mixed(node.a_tangent, node.b_tangent);
      system_.diagonal[k] += diagonal + place_weight_ * by_offset.squaredNorm();
      system_.right[k] = right + place_weight_ * by_offset.dot(gap);
      system_.border[k] = border - place_weight_ * by_offset.dot(turned);
      corner += place_weight_ * turned.squaredNorm();
      corner_right -= place_weight_ * turned.dot(gap);
      diagonal = right = border = 0;
      if (k == edges_) break;

      const Chord& chord = chords_[k];
      const Point by_first = slope(k, node), by_second = slope(k, next);
      const Point by_turn = spin.lazyProduct(Point(chord.a - chord.residual));
      system_.diagonal[k] += by_first.squaredNorm() + node.free * chord.stiffness;
      system_.right[k] += node.free * chord.tension - by_first.dot(chord.residual);
      system_.border[k] += by_first.dot(by_turn);
      system_.next[k] = -by_first.dot(by_second) - node.free * next.free * chord.stiffness;
      diagonal = by_second.squaredNorm() + next.free * chord.stiffness;
      right = by_second.dot(chord.residual) - next.free * chord.tension;
      border = -by_second.dot(by_turn);
      corner += by_turn.squaredNorm();
      corner_right -= by_turn.dot(chord.residual);
    }
    system_.diagonal[0] += diagonal;
    system_.right[0] += right;
    system_.border[0] += border;
    system_.corner += corner;
    system_.corner_right = corner_right;
    system_.solve();
    return system_.right;
  }

 private:
  static constexpr double kStiffness = 0.5;
  // Of the gaps between the points, at unit length. It stops a notch in one curve from pushing the
  // points along a whole side.
  static constexpr double kPlaceWeight = 40;
  // A step below this share of an even one meets a much stiffer spring, which keeps the points in
  // order.
  static constexpr double kShortestStep = 0.2, kOrderStiffness = 30;
  // Of the gaps in curvature, at unit length, in the misfit. Bending a nearly symmetric curve can
  // make its chords fit best end for end, but its corners and notches stay where they were.
  static constexpr double kCurvatureWeight = 0.006;
  static constexpr double kDamping = 1e-6;
  static constexpr double kSoftening = 1e-3;  // of a square root, whose slope is infinite at zero

  // b is turned to face a, and its tangent runs in the direction that is matched.
  struct Node {
    Point a, b, a_tangent, b_tangent;
    double free;  // 0 if pinned, and otherwise 1
  };
  struct Chord {
    Point a, residual;
    double tension, stiffness;  // half of the slope and curvature of its springs' energy
  };

  Index after(Index k) const { return k + 1 < count_ ? k + 1 : 0; }

  static Point velocity(const Point& chord) {
    if constexpr (kVelocity == Velocity::plain) return chord;
    return chord / std::sqrt(chord.norm() + kSoftening);
  }

  // How velocity(chord) answers to a change of the chord.
  static Point velocity_change(const Point& chord, const Point& change) {
    if constexpr (kVelocity == Velocity::plain) return change;
    const double length = chord.norm() + kSoftening;
    return (change - chord * (chord.dot(change) / (2 * length * length))) / std::sqrt(length);
  }

  // How the gap from b to a narrows as an offset grows, from how each changes along its own curve.
  Point mixed(const Point& of_a, const Point& of_b) const {
    return of_b + layout_->share * (of_a - of_b);
  }

  // The slope of edge k's residual by the offset of its first end, or minus that by its second.
  Point slope(Index k, const Node& end) const {
    return end.free * mixed(velocity_change(nodes_[k + 1].a - nodes_[k].a, end.a_tangent),
                            velocity_change(nodes_[k + 1].b - nodes_[k].b, end.b_tangent));
  }

  // The last node repeats the first, so that a closed curve's last edge is like the others.
  void read(const Vector& u) {
    const WarpLayout& layout = *layout_;
    if (!a_is_read_) {
      for (Index k = 0; k < count_; ++k) a_->read(layout.x(u, k), nodes_[k].a, nodes_[k].a_tangent);
      nodes_.back().a = nodes_[0].a;
      for (Index k = 0; k < edges_; ++k) chords_[k].a = velocity(nodes_[k + 1].a - nodes_[k].a);
    }
    a_is_read_ = layout.share == 0;
    for (Index k = 0; k < count_; ++k)
      b_->read(layout.direction * layout.y(u, k), nodes_[k].b, nodes_[k].b_tangent);
    nodes_.back() = nodes_[0];
  }

  void fit_rotation() {
    Square of_chords = Square::Zero(n_, n_), of_points = of_chords;
    for (Index k = 0; k < edges_; ++k) {
      of_chords.noalias() +=
          chords_[k].a.lazyProduct(velocity(nodes_[k + 1].b - nodes_[k].b).transpose());
    }
    for (Index k = 0; k < count_; ++k)
      of_points.noalias() += nodes_[k].a.lazyProduct(nodes_[k].b.transpose());
    covariance_ = of_chords + place_weight_ * of_points;
    best_pose(covariance_, {layout_->mirrored, largest_turn_}, rotation_);
    const Square turn = rotation_, along = layout_->direction * turn;
    for (Node& node : nodes_) {
      node.b = turn.lazyProduct(Point(node.b));
      node.b_tangent = along.lazyProduct(Point(node.b_tangent));
    }
  }

  // The energy of edge k's springs, as the offset changes by `change` along it.
  double stretch(double change, Index k) {
    Chord& chord = chords_[k];
    chord.tension = kStiffness * change;
    chord.stiffness = kStiffness;
    const double room = (1 - kShortestStep) * (layout_->p[k + 1] - layout_->p[k]);
    const double of_a = room - layout_->share * change, of_b = of_a + change;
    if (std::min(of_a, of_b) >= 0) return kStiffness * change * change;
    const double lack = std::min(of_a, of_b), factor = (of_b < of_a) - layout_->share;
    chord.tension += kOrderStiffness * lack * factor;
    chord.stiffness += kOrderStiffness * factor * factor;
    return kStiffness * change * change + kOrderStiffness * lack * lack;
  }

  // The skew matrix of the turn that is most like sliding every point. Zero if turns are limited.
  Square sliding_turn() const {
    Square spin = Square::Zero(n_, n_);
    if (largest_turn_ < lie::kPi) return spin;
    if (N == 2) spin(1, 0) = 1;
    for (Index k = 0; N != 2 && k < count_; ++k) {
      spin.noalias() += nodes_[k].b_tangent.lazyProduct(nodes_[k].b.transpose());
    }
    spin -= spin.transpose().eval();
    return spin.norm() > 0 ? Square(spin / spin.norm()) : spin;
  }

  double largest_turn_;
  Index n_, count_, edges_;
  double place_weight_;
  const Spline<N>* a_ = nullptr;
  const Spline<N>* b_ = nullptr;
  const WarpLayout* layout_ = nullptr;
  bool a_is_read_ = false;
  std::vector<Node> nodes_;
  std::vector<Chord> chords_;
  Matrix covariance_, rotation_;
  BorderedSystem system_;
};

}  // namespace flexform::curves
