#include "curves/lattice/warp.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"
#include "curves/freedom.hpp"
#include "curves/lattice/bordered_system.hpp"
#include "curves/lattice/spline.hpp"
#include "curves/pins.hpp"
#include "curves/pose.hpp"
#include "curves/prepare/resampling.hpp"

namespace flexform::curves {
namespace {

constexpr double kStiffness = 0.3;
// Of the gaps between the points, at unit length. It stops a notch in one curve from pushing the
// points along a whole side.
constexpr double kPlaceWeight = 40;
// A step below this share of an even one meets a much stiffer spring, which keeps the points in
// order.
constexpr double kShortestStep = 0.2, kOrderStiffness = 30;
// Of the gaps in curvature, at unit length, in a warp's misfit. Bending a nearly symmetric curve
// can make its chords fit best end for end, but its corners and notches stay where they were.
constexpr double kCurvatureWeight = 0.006;

constexpr int kMostSteps = 12, kMostHalvings = 3;
constexpr double kDamping = 1e-6;
constexpr double kLongestMove = 2, kSettled = 1e-2, kNoMove = 1e-9;  // in samples
constexpr double kSoftening = 1e-3;  // of a square-root velocity, whose slope is infinite at zero

// Node k lies at x = p - share u on a, and at y = p + (1 - share) u on b, where y is counted in the
// direction that is matched. The p are fixed, and damped Gauss-Newton finds the offsets u.
template <int N>
class GaussNewtonWarper final : public Warper {
  using Point = lie::Point<N>;

 public:
  GaussNewtonWarper(const Options& options, Velocity velocity, Index dimension)
      : options_(options),
        square_root_(velocity == Velocity::square_root),
        n_(dimension),
        count_(options.samples),
        edges_(segment_count(options)),
        place_weight_(kPlaceWeight / static_cast<double>(edges_ * edges_)),
        nodes_(count_),
        chords_(edges_),
        covariance_(n_, n_),
        rotation_(n_, n_) {}

  void load(const PreparedCurve& a, const PreparedCurve& b) override {
    a_.fit(a.samples(), options_);
    b_.fit(b.samples(), options_);
  }

  Warp refine(const Correspondence& path, Sliding sliding) override {
    start_from(path, sliding);
    double energy = evaluate(offsets_);
    for (int step = 0; step < kMostSteps; ++step) {
      checkpoint();
      linearise();
      system_.solve();
      const double longest = system_.right.cwiseAbs().maxCoeff();
      if (!(longest > kNoMove)) break;
      double scale = std::min(1.0, kLongestMove / longest), lower = energy;
      for (int halving = 0; halving <= kMostHalvings && lower >= energy; ++halving, scale /= 2) {
        trial_ = offsets_ + scale * system_.right;
        lower = evaluate(trial_);
      }
      if (!(lower < energy)) {
        evaluate(offsets_);
        break;
      }
      offsets_.swap(trial_);
      energy = lower;
      if (longest < kSettled) break;
    }
    return {correspondence(), misfit()};
  }

 private:
  struct Node {
    Point a, b, a_tangent, b_tangent, residual;
    double free;  // 0 if pinned, and otherwise 1
  };
  // The residual of one edge, and its slopes by the offsets of its ends.
  struct Chord {
    Point a, b, residual, by_first, by_second;
  };

  Index after(Index k) const { return k + 1 < count_ ? k + 1 : 0; }
  double x(const Vector& u, Index k) const { return p_[k] - share_ * u[k < count_ ? k : 0]; }
  double y(const Vector& u, Index k) const { return p_[k] + (1 - share_) * u[k < count_ ? k : 0]; }

  void start_from(const Correspondence& path, Sliding sliding) {
    share_ = sliding == Sliding::both ? 0.5 : 0;
    direction_ = path.reversed() ? -1 : 1;
    mirrored_ = lie::determinant(path.rotation) < 0;
    std::vector<double> p, u;
    for (std::size_t k = 0; k < path.on_a.size(); ++k) {
      u.push_back(direction_ * path.on_b[k] - path.on_a[k]);
      p.push_back(path.on_a[k] + share_ * u[k]);
    }
    std::vector<std::size_t> pinned = path.pinned;
    if (pinned.empty()) pinned = {0, p.size() - 1};
    std::vector<double> pins;
    for (const std::size_t k : pinned) pins.push_back(p[k]);
    pinned_ = nearest_nodes(pins, static_cast<int>(edges_));
    p_ = spread_between(pinned_, pins);
    offsets_.resize(count_);
    for (Index k = 0; k < count_; ++k) {
      offsets_[k] = interpolate(p, u, p_[k]);
      nodes_[k].free = 1;
    }
    if (path.pinned.empty() && options_.closed) pinned_.clear();
    for (std::size_t k = 0; k < pinned_.size(); ++k) {
      if (pinned_[k] == count_) continue;
      offsets_[pinned_[k]] = u[pinned[k]];
      nodes_[pinned_[k]].free = 0;
    }
    a_is_read_ = false;
  }

  Point velocity(const Point& chord) const {
    return square_root_ ? Point(chord / std::sqrt(chord.norm() + kSoftening)) : chord;
  }

  // How velocity(chord) answers to a change of the chord.
  Point velocity_change(const Point& chord, const Point& change) const {
    if (!square_root_) return change;
    const double length = chord.norm() + kSoftening;
    return (change - chord * (chord.dot(change) / (2 * length * length))) / std::sqrt(length);
  }

  // The springs on one edge: their energy, and half of its slope and curvature by the offsets'
  // change.
  struct Springs {
    double energy, slope, curvature;
  };
  Springs springs(const Vector& u, Index k) const {
    const double change = u[after(k)] - u[k], even = p_[k + 1] - p_[k];
    Springs sum{kStiffness * change * change, kStiffness * change, kStiffness};
    const double factor = change > 0 ? -share_ : 1 - share_;  // on the curve whose step shrinks
    const double lack = (1 - kShortestStep) * even + factor * change;
    if (lack >= 0) return sum;
    return {sum.energy + kOrderStiffness * lack * lack, sum.slope + kOrderStiffness * lack * factor,
            sum.curvature + kOrderStiffness * factor * factor};
  }

  // Reads both curves, fits the rotation, and returns the energy.
  double evaluate(const Vector& u) {
    for (Index k = 0; k < count_; ++k) {
      Node& node = nodes_[k];
      if (!a_is_read_) a_.read(x(u, k), node.a, node.a_tangent);
      b_.read(direction_ * y(u, k), node.b, node.b_tangent);
    }
    a_is_read_ = share_ == 0;
    lie::Square<N> covariance = lie::Square<N>::Zero(n_, n_);
    double energy = 0;
    for (Index k = 0; k < edges_; ++k) {
      Chord& chord = chords_[k];
      chord.a = velocity(nodes_[after(k)].a - nodes_[k].a);
      chord.b = velocity(nodes_[after(k)].b - nodes_[k].b);
      covariance.noalias() += chord.a.lazyProduct(chord.b.transpose());
      energy += springs(u, k).energy;
    }
    for (const Node& node : nodes_) {
      covariance.noalias() += place_weight_ * node.a.lazyProduct(node.b.transpose());
    }
    covariance_ = covariance;
    best_pose(covariance_, {mirrored_, largest_turn(options_)}, rotation_);
    turn_ = rotation_;
    for (Chord& chord : chords_) {
      chord.residual = chord.a - turn_.lazyProduct(chord.b);
      energy += chord.residual.squaredNorm();
    }
    for (Node& node : nodes_) {
      node.residual = node.a - turn_.lazyProduct(node.b);
      energy += place_weight_ * node.residual.squaredNorm();
    }
    return energy;
  }

  // On a round curve, sliding every point is much like turning it, and steps that took turns at the
  // two would crawl. So that one turn is an unknown too.
  void linearise() {
    lie::Square<N> spin = lie::Square<N>::Zero(n_, n_);
    for (Index k = 0; k < edges_; ++k) {
      const Node &first = nodes_[k], &second = nodes_[after(k)];
      const Point a = second.a - first.a, b = second.b - first.b;
      const auto slope = [&](const Node& end) -> Point {
        return end.free *
               mixed(velocity_change(a, end.a_tangent), velocity_change(b, end.b_tangent));
      };
      Chord& chord = chords_[k];
      chord.by_first = slope(first);
      chord.by_second = -slope(second);
      spin.noalias() += Point(chord.by_first + chord.by_second)
                            .lazyProduct(Point(chord.a - chord.residual).transpose());
    }
    spin -= spin.transpose().eval();
    spin *= turns_freely(options_) && spin.norm() > 0 ? 1 / spin.norm() : 0;

    system_.reset(count_, kDamping);
    for (Index k = 0; k < edges_; ++k) {
      const Index l = after(k);
      const Chord& chord = chords_[k];
      const Point by_turn = spin.lazyProduct(Point(chord.a - chord.residual));
      const Springs spring = springs(offsets_, k);
      const double first = nodes_[k].free, second = nodes_[l].free;
      system_.diagonal[k] += chord.by_first.squaredNorm() + first * spring.curvature;
      system_.diagonal[l] += chord.by_second.squaredNorm() + second * spring.curvature;
      system_.next[k] = chord.by_first.dot(chord.by_second) - first * second * spring.curvature;
      system_.right[k] -= chord.by_first.dot(chord.residual) - first * spring.slope;
      system_.right[l] -= chord.by_second.dot(chord.residual) + second * spring.slope;
      system_.border[k] += chord.by_first.dot(by_turn);
      system_.border[l] += chord.by_second.dot(by_turn);
      system_.corner += by_turn.squaredNorm();
      system_.corner_right -= by_turn.dot(chord.residual);
    }
    for (Index k = 0; k < count_; ++k) {
      const Node& node = nodes_[k];
      const Point by_offset = -node.free * mixed(node.a_tangent, node.b_tangent);
      const Point by_turn = spin.lazyProduct(Point(node.a - node.residual));
      system_.diagonal[k] += place_weight_ * by_offset.squaredNorm();
      system_.right[k] -= place_weight_ * by_offset.dot(node.residual);
      system_.border[k] += place_weight_ * by_offset.dot(by_turn);
      system_.corner += place_weight_ * by_turn.squaredNorm();
      system_.corner_right -= place_weight_ * by_turn.dot(node.residual);
    }
  }

  // How the gap from b to a narrows as an offset grows, from how each curve changes along itself.
  Point mixed(const Point& of_a, const Point& of_b) const {
    return share_ * of_a + (1 - share_) * direction_ * turn_.lazyProduct(of_b);
  }

  double misfit() const {
    const auto edges = static_cast<double>(edges_);
    double sum = 0;
    for (Index k = 0; k < edges_; ++k) {
      sum += chords_[k].residual.squaredNorm();
      if (after(k) == edges_) continue;  // the end of an open curve
      sum += kCurvatureWeight * edges * edges *
             (chords_[after(k)].residual - chords_[k].residual).squaredNorm();
    }
    return sum / edges;
  }

  Correspondence correspondence() const {
    Correspondence found;
    found.pinned.assign(pinned_.begin(), pinned_.end());
    found.rotation = rotation_;
    // The springs are not walls, so a point could still have passed the one before it, or the next
    // pin.
    double least_x = x(offsets_, 0), least_y = y(offsets_, 0);
    for (Index k = 0; k <= edges_; ++k) {
      const auto pin = std::lower_bound(pinned_.begin(), pinned_.end(), k);
      const Index limit = pin == pinned_.end() ? edges_ : *pin;
      least_x = std::min(std::max(least_x, x(offsets_, k)), x(offsets_, limit));
      least_y = std::min(std::max(least_y, y(offsets_, k)), y(offsets_, limit));
      found.on_a.push_back(least_x);
      found.on_b.push_back(direction_ * least_y);
    }
    return found;
  }

  Options options_;
  bool square_root_;
  Index n_, count_, edges_;
  double place_weight_;
  Spline<N> a_, b_;

  double share_ = 0, direction_ = 1;
  bool mirrored_ = false, a_is_read_ = false;
  std::vector<double> p_;
  std::vector<int> pinned_;
  Vector offsets_, trial_;

  std::vector<Node> nodes_;
  std::vector<Chord> chords_;
  Matrix covariance_, rotation_;
  lie::Square<N> turn_;
  BorderedSystem system_;
};

}  // namespace

std::unique_ptr<Warper> make_warper(const Options& options, Velocity velocity, Index dimension) {
  return with_dimension(dimension, [&](auto n) -> std::unique_ptr<Warper> {
    return std::make_unique<GaussNewtonWarper<n>>(options, velocity, dimension);
  });
}

}  // namespace flexform::curves
