#include "curves/lattice/warp.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "core/job.hpp"
#include "curves/lattice/warp_energy.hpp"
#include "curves/pins.hpp"

namespace flexform::curves {
namespace {

// After this many steps in all, only the rivals within this factor of the least misfit go on.
struct Heat {
  int steps;
  double margin;
};
constexpr Heat kHeats[] = {{1, 1.3}, {3, 1.05}, {10, 1}};
constexpr double kTiedMisfit = 1e-9;

constexpr int kMostHalvings = 3;
constexpr double kLongestMove = 2, kSettled = 0.03, kNoMove = 1e-9;  // in samples

struct Rival {
  WarpLayout layout;
  Vector offsets;
  Matrix rotation;
  double misfit = 0;
  int steps = 0;
  bool settled = false;
};

// Nodes at even steps along the path.
Rival start_from(const Correspondence& path, Sliding sliding, const Options& options) {
  Rival rival;
  WarpLayout& layout = rival.layout;
  layout.share = sliding == Sliding::both ? 0.5 : 0;
  layout.direction = path.reversed() ? -1 : 1;
  layout.mirrored = lie::determinant(path.rotation) < 0;
  std::vector<double> p(path.on_a.size()), u(p.size());
  for (std::size_t k = 0; k < p.size(); ++k) {
    u[k] = layout.direction * path.on_b[k] - path.on_a[k];
    p[k] = path.on_a[k] + layout.share * u[k];
  }
  const std::vector<std::size_t> pins =
      path.pinned.empty() ? std::vector<std::size_t>{0, p.size() - 1} : path.pinned;
  std::vector<double> pins_p;
  for (const std::size_t k : pins) pins_p.push_back(p[k]);
  layout.pinned = nearest_nodes(pins_p, segment_count(options));
  layout.p = spread_between(layout.pinned, pins_p);
  const std::vector<double> offsets = interpolate(p, u, layout.p);

  // Blurring the lattice's steps away spares one of Gauss-Newton's.
  const Eigen::Map<const Scalars> rough(offsets.data(), options.samples);
  rival.offsets = smooth(rough, 1, options.closed ? Ends::wrap : Ends::extend);
  if (path.pinned.empty() && options.closed) layout.pinned.clear();
  for (std::size_t k = 0; k < layout.pinned.size(); ++k) {
    if (layout.pinned[k] < options.samples) rival.offsets[layout.pinned[k]] = u[pins[k]];
  }
  return rival;
}

Correspondence correspondence_of(const Rival& rival) {
  const WarpLayout& layout = rival.layout;
  const Vector& u = rival.offsets;
  const auto last = static_cast<Index>(layout.p.size()) - 1;
  Correspondence found{
      layout.p, layout.p, {layout.pinned.begin(), layout.pinned.end()}, rival.rotation};
  // The springs are not walls, so a point could still have passed the one before it, or the next
  // pin.
  double x = layout.x(u, 0), y = layout.y(u, 0);
  for (Index k = 0; k <= last; ++k) {
    const auto pin = std::lower_bound(layout.pinned.begin(), layout.pinned.end(), k);
    const Index limit = pin == layout.pinned.end() ? last : *pin;
    x = std::min(std::max(x, layout.x(u, k)), layout.x(u, limit));
    y = std::min(std::max(y, layout.y(u, k)), layout.y(u, limit));
    found.on_a[k] = x;
    found.on_b[k] = layout.direction * y;
  }
  return found;
}

template <int N, Velocity kVelocity>
class GaussNewtonWarper final : public Warper {
 public:
  GaussNewtonWarper(const Options& options, Index dimension)
      : options_(options), energy_(options, dimension) {}

  Correspondence best_warp(const PreparedCurve& a, const PreparedCurve& b,
                           const std::vector<Correspondence>& paths, Sliding sliding) override {
    if (!last_a_ || &last_a_->samples() != &a.samples()) a_.fit(a.samples(), options_);
    last_a_ = a;
    b_.fit(b.samples(), options_);
    std::vector<Rival> rivals;
    for (const Correspondence& path : paths) rivals.push_back(start_from(path, sliding, options_));
    for (const Heat& heat : kHeats) {
      const int steps = rivals.size() == 1 ? std::rbegin(kHeats)->steps : heat.steps;
      double least = std::numeric_limits<double>::infinity();
      for (Rival& rival : rivals) {
        if (!rival.settled && rival.steps < steps) descend(rival, steps);
        least = std::min(least, rival.misfit);
      }
      const auto is_behind = [&](const Rival& rival) {
        return rival.misfit > heat.margin * least + kTiedMisfit;
      };
      rivals.erase(std::remove_if(rivals.begin(), rivals.end(), is_behind), rivals.end());
    }
    return correspondence_of(rivals.front());
  }

 private:
  // Goes on until the rival has taken `steps`, or has settled.
  void descend(Rival& rival, int steps) {
    energy_.begin(a_, b_, rival.layout);
    double energy = energy_.evaluate(rival.offsets);
    for (; !rival.settled && rival.steps < steps; ++rival.steps) {
      checkpoint();
      const Vector& step = energy_.gauss_newton_step();
      const double longest = step.allFinite() ? step.cwiseAbs().maxCoeff() : 0;
      rival.settled = longest <= kSettled;
      if (longest <= kNoMove) break;
      double scale = std::min(1.0, kLongestMove / longest), lower = energy;
      for (int halving = 0; halving <= kMostHalvings && lower >= energy; ++halving, scale /= 2) {
        trial_ = rival.offsets + scale * step;
        lower = energy_.evaluate(trial_);
      }
      if (lower < energy) {
        rival.offsets.swap(trial_);
        energy = lower;
      } else {
        energy_.evaluate(rival.offsets);
        rival.settled = true;
      }
    }
    rival.misfit = energy_.misfit();
    rival.rotation = energy_.rotation();
  }

  Options options_;
  WarpEnergy<N, kVelocity> energy_;
  std::optional<PreparedCurve> last_a_;  // one base meets many curves
  Spline<N> a_, b_;
  Vector trial_;
};

}  // namespace

std::unique_ptr<Warper> make_warper(const Options& options, Velocity velocity, Index dimension) {
  return with_dimension(dimension, [&](auto n) -> std::unique_ptr<Warper> {
    if (velocity == Velocity::plain)
      return std::make_unique<GaussNewtonWarper<n, Velocity::plain>>(options, dimension);
    return std::make_unique<GaussNewtonWarper<n, Velocity::square_root>>(options, dimension);
  });
}

}  // namespace flexform::curves
