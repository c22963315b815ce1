#include "curves/lattice/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "curves/detail/detail.hpp"
#include "curves/lattice/candidates.hpp"
#include "curves/lattice/lattice.hpp"
#include "curves/lattice/path_cost.hpp"
#include "curves/lattice/search_data.hpp"
#include "curves/prepare/order.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

// The search weighs detail linearly. This is about the slope of distance^2 between typical curves.
constexpr double kDetailSlope = 4;

// Windows are the half-widths of bands, as shares of the curve.
constexpr double kStartWindow = 0.08;
constexpr int kSameStart = 2, kNearlyClosed = 2;  // in coarse segments

struct Effort {
  double window;
  std::size_t finalists;  // how many candidates may go on to the full lattice
  double margin;          // if their coarse cost is within this factor of the best
  int passes;             // each refits the rotation, and ties a closed path elsewhere
};
constexpr Effort kQuick{0.15, 2, 1.05, 1}, kThorough{0.25, 8, 2, 4};

bool are_copies(const PreparedCurve& a, const PreparedCurve& b) {
  return std::abs(a.search_data().spread - b.search_data().spread) < kSameShape &&
         (a.samples() - b.samples()).cwiseAbs().maxCoeff() < kSameShape;
}

class Search {
 public:
  Search(const Options& options, const StepCost& cost, int dimension)
      : options_(options),
        cost_(cost),
        effort_(options.thorough ? kThorough : kQuick),
        dimension_(dimension),
        finder_(options, dimension),
        coarse_(options, cost, dimension, coarse_segments(options), effort_.window),
        fine_(options, cost, dimension, segment_count(options), effort_.window),
        start_(options, cost, dimension, segment_count(options), kStartWindow),
        path_cost_(options, cost, dimension) {
    result_.rotation.resize(dimension, dimension);
  }

  int dimension() const { return dimension_; }

  // Lasts until the next call.
  const Correspondence& match(const PreparedCurve& a, const PreparedCurve& b) {
    // With keep_size both curves are divided by the longer length, and the result multiplied back.
    const auto size_of = [&](const PreparedCurve& curve) {
      return options_.keep_size ? cost_.unit(curve.placement().length) : 1;
    };
    const double unit = std::max(size_of(a), size_of(b));
    Pair pair{&a, &b, size_of(a) / unit, size_of(b) / unit, 0};
    const double weight = a.search_data().detail.empty() ? 0 : options_.detail / kDetailUnit;
    pair.detail_weight = kDetailSlope * options_.detail * weight * pair.a_scale * pair.b_scale;

    if (are_copies(a, b)) {
      take_diagonal();
    } else {
      find_path(pair);
    }
    record_path();
    const double squared = path_cost_.squared_length(pair, path_, best_.mirrored, result_.rotation);
    const double detail = weight > 0 ? weight * mean_difference(pair, path_, best_.mirrored) : 0;
    const auto distance = [&](double gap) {
      return options_.keep_size ? unit * gap : cost_.distance(gap);
    };
    result_.geodesic_length = distance(std::sqrt(squared));
    result_.distance = distance(std::sqrt(squared + pair.a_scale * pair.b_scale * detail * detail));
    return result_;
  }

 private:
  // Single precision could not tell this path from the others around a nearly perfect circle.
  void take_diagonal() {
    best_ = {};
    path_.resize(fine_.segments() + 1);
    for (int k = 0; k <= fine_.segments(); ++k) path_[k] = {k, k};
  }

  // Finds a candidate's cost on the coarse lattice. `to_beat` is the least such cost so far.
  void screen(const Pair& pair, Alignment& candidate, double to_beat) {
    const int segments = coarse_.segments();
    const auto run = [&](int slack) {
      coarse_.find_path(pair, candidate, {segments, segments}, slack);
      coarse_.refit(candidate);
    };
    if (!options_.closed) return run(0);
    run(segments);
    // A loose path is most reliable around its middle. If it skips or repeats part of b, its cost
    // is too low to win by.
    const int covered = coarse_.node(coarse_.node_count() - 1).j - coarse_.node(0).j;
    if (std::abs(covered - segments) > kNearlyClosed &&
        (candidate.cost < to_beat || options_.thorough)) {
      restart(candidate, coarse_.node(coarse_.node_count() / 2), segments);
      run(0);
    }
    const int last = coarse_.node_count() - 1;
    const Node from = coarse_.node(last * 3 / 8), to = coarse_.node(last - last * 3 / 8);
    restart(candidate, from, segments);
    candidate.stretch = {to.i - from.i, to.j - from.j};
  }

  void find_path(const Pair& pair) {
    std::vector<Alignment>& candidates = finder_.find(pair);
    double least = kernels::kUnreachable;
    for (Alignment& candidate : candidates) {
      screen(pair, candidate, least);
      least = std::min(least, candidate.cost);
    }
    keep_cheapest(candidates, candidates.size());

    best_.rotation = nullptr;
    finalists_.clear();
    for (const Alignment& candidate : candidates) {
      const auto repeats = [&](const Alignment& earlier) { return same_start(earlier, candidate); };
      if (!options_.thorough && std::any_of(finalists_.begin(), finalists_.end(), repeats)) {
        continue;
      }
      if (!finalists_.empty() && candidate.cost >= finalists_[0].cost * effort_.margin) break;
      finalists_.push_back(candidate);
      refine(pair, candidate);
      if (finalists_.size() == effort_.finalists) break;
    }
  }

  bool same_start(const Alignment& x, const Alignment& y) const {
    const int gap = wrap((x.start.j - x.start.i) - (y.start.j - y.start.i), coarse_.segments());
    return x.reversed == y.reversed && x.mirrored == y.mirrored &&
           std::min(gap, coarse_.segments() - gap) <= kSameStart;
  }

  static void restart(Alignment& alignment, Node from, int segments) {
    alignment.start = {wrap(alignment.start.i + from.i, segments),
                       wrap(alignment.start.j + from.j, segments)};
  }

  // Runs a coarse alignment on the full lattice, and keeps its path if that is the best so far.
  void refine(const Pair& pair, Alignment alignment) {
    const int segments = fine_.segments();
    const auto finer = [&](Node node) -> Node {
      return {rescale(node.i, coarse_.segments(), segments),
              rescale(node.j, coarse_.segments(), segments)};
    };
    alignment.start = finer(alignment.start);
    if (options_.closed) {
      // A closed path is tied to one node, which the coarse lattice gives only roughly.
      start_.find_path(pair, alignment, finer(alignment.stretch), finer({1, 1}).i + 1);
      restart(alignment, start_.node(start_.node_count() / 2), segments);
    }
    for (int pass = 0; pass < effort_.passes; ++pass) {
      if (pass > 0 && options_.closed) {
        restart(alignment, fine_.node(fine_.node_count() / 2), segments);
      }
      fine_.find_path(pair, alignment, {segments, segments}, 0);
      fine_.refit(alignment);
      if (best_.rotation && alignment.cost >= best_.cost) continue;
      best_ = alignment;
      path_.resize(fine_.node_count());
      for (int k = 0; k < fine_.node_count(); ++k) path_[k] = fine_.node(k);
    }
  }

  // Turns the best path's nodes into sample numbers.
  void record_path() {
    result_.on_a.resize(path_.size());
    result_.on_b.resize(path_.size());
    for (std::size_t k = 0; k < path_.size(); ++k) {
      Node& node = path_[k];
      node = {best_.start.i + node.i, best_.start.j + node.j};
      if (best_.reversed) node.j = fine_.segments() - node.j;
      result_.on_a[k] = node.i;
      result_.on_b[k] = node.j;
    }
  }

  Options options_;
  const StepCost& cost_;
  Effort effort_;
  int dimension_;
  CandidateFinder finder_;
  Lattice coarse_, fine_, start_;
  PathCost path_cost_;
  std::vector<Alignment> finalists_;
  Alignment best_;
  std::vector<Node> path_;
  Correspondence result_;
};

class LatticeMatcher : public Matcher {
 public:
  LatticeMatcher(const Options& options, const StepCost& cost) : options_(options), cost_(cost) {}

  double distance(const PreparedCurve& a, const PreparedCurve& b) override {
    return (precedes(b, a, options_.keep_size) ? search(b, a) : search(a, b)).distance;
  }

  Correspondence match(const PreparedCurve& a, const PreparedCurve& b) override {
    return precedes(b, a, options_.keep_size) ? swapped(search(b, a)) : search(a, b);
  }

 private:
  const Correspondence& search(const PreparedCurve& a, const PreparedCurve& b) {
    const auto dimension = static_cast<int>(a.dimension());
    if (!search_ || search_->dimension() != dimension) search_.emplace(options_, cost_, dimension);
    return search_->match(a, b);
  }

  Options options_;
  const StepCost& cost_;
  std::optional<Search> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_lattice_matcher(const Options& options, const StepCost& cost) {
  return std::make_unique<LatticeMatcher>(options, cost);
}

}  // namespace flexform::curves
