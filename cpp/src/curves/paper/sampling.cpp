#include "curves/paper/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"
#include "curves/motions/frames.hpp"
#include "flexform/memory.hpp"

namespace flexform::curves {
namespace {

constexpr double kUnreached = std::numeric_limits<double>::infinity();

// The rows that one sample may take: U_i of eq. 31.
struct Window {
  Index first, last;
  Index size() const { return last - first + 1; }
};

// Every step that a sampler of one curve can take.
template <int N>
class Steps {
 public:
  struct Step {
    lie::Motion<N> motion;
    double measure;  // eq. 29: the trapezoid under the chord, or its length beyond the plane
  };

  Steps(const Matrix& points, Index radius)
      : count_(points.rows() / 2), radius_(std::min(radius, count_)), reach_(2 * radius_ + 2) {
    steps_.resize(points.rows() * reach_);
    for (Index to = 1; to < points.rows(); ++to) {
      const lie::Point<N> q = point_at<N>(points, to);
      for (Index from = std::max<Index>(to - reach_, 0); from < to; ++from) {
        const lie::Point<N> p = point_at<N>(points, from);
        const double measure =
            N == 2 ? std::abs((q[0] - p[0]) * (p[1] + q[1]) / 2) : (q - p).norm();
        steps_[slot(from, to)] = {lie::Motion<N>::between(p, q), measure};
      }
    }
  }

  const Step& step(Index from, Index to) const { return steps_[slot(from, to)]; }
  double uniform_measure(Index k) const { return step(2 * k - 2, 2 * k).measure; }

  // Narrowed to the rows that leave room for the samples before and after.
  Window window(Index k) const {
    if (k == 0 || k == count_) return {2 * k, 2 * k};
    return {std::max(2 * k - radius_, k), std::min(2 * k + radius_, count_ + k)};
  }

 private:
  Index slot(Index from, Index to) const { return to * reach_ + (to - from - 1); }

  Index count_, radius_, reach_;
  std::vector<Step> steps_;
};

// A stage for each sample; a state is a row of each curve.
template <int N>
class Program {
 public:
  Program(const Matrix& a, const Matrix& b, const PaperOptions& options)
      : a_(a, options.sampling == Sampling::both ? options.window : 0),
        b_(b, options.window),
        count_(a.rows() / 2),
        alpha_(options.alpha),
        beta_(options.beta),
        origins_(count_ + 1) {}

  Samplers solve(double bound) {
    costs_.assign(1, 0);
    for (Index k = 1; k <= count_; ++k) {
      checkpoint();
      advance(k, bound);
      if (!(*std::min_element(costs_.begin(), costs_.end()) < bound)) return {};
    }
    Samplers samplers{std::vector<Index>(count_ + 1), std::vector<Index>(count_ + 1), costs_[0]};
    Index state = 0;
    for (Index k = count_; k > 0; --k) {
      samplers.a[k] = a_.window(k).first + state / b_.window(k).size();
      samplers.b[k] = b_.window(k).first + state % b_.window(k).size();
      state = origins_[k][state];
    }
    return samplers;
  }

 private:
  void advance(Index k, double bound) {
    const Window on_a = a_.window(k), on_b = b_.window(k);
    earlier_.swap(costs_);
    costs_.clear();
    origins_[k].reserve(on_a.size() * on_b.size());
    for (Index row_a = on_a.first; row_a <= on_a.last; ++row_a) {
      for (Index row_b = on_b.first; row_b <= on_b.last; ++row_b) reach(k, row_a, row_b, bound);
    }
  }

  // Appends the least cost of one state, and the state before it.
  void reach(Index k, Index row_a, Index row_b, double bound) {
    const Window on_a = a_.window(k - 1), on_b = b_.window(k - 1);
    const Index last_a = std::min(on_a.last, row_a - 1), last_b = std::min(on_b.last, row_b - 1);
    const double uniform_a = a_.uniform_measure(k), uniform_b = b_.uniform_measure(k);
    double least = bound;
    Index origin = -1;
    // Eq. 33, term by term: most steps are ruled out before the costly rotation term.
    const auto consider = [&](Index from_a, Index first_b, Index final_b) {
      const auto& step_a = a_.step(from_a, row_a);
      const double penalty_a = beta_ * std::abs(uniform_a - step_a.measure);
      const Index base = (from_a - on_a.first) * on_b.size() - on_b.first;
      for (Index from_b = final_b; from_b >= first_b; --from_b) {
        const auto& step_b = b_.step(from_b, row_b);
        const double shift = (step_a.motion.translation - step_b.motion.translation).squaredNorm();
        double cost = earlier_[base + from_b] + penalty_a +
                      beta_ * std::abs(uniform_b - step_b.measure) + alpha_ * shift;
        if (cost >= least) continue;
        const double angle =
            (step_a.motion.rotation.inverse() * step_b.motion.rotation).largest_angle();
        cost += alpha_ * angle * angle;
        if (cost < least) {
          least = cost;
          origin = base + from_b;
        }
      }
    };
    // The uniform step goes first: it wins ties, and gives a tight bound.
    const Index usual_b = std::clamp(row_b - 2, on_b.first, last_b);
    consider(std::clamp(row_a - 2, on_a.first, last_a), usual_b, usual_b);
    for (Index from_a = last_a; from_a >= on_a.first; --from_a) {
      consider(from_a, on_b.first, last_b);
    }
    costs_.push_back(origin < 0 ? kUnreached : least);
    origins_[k].push_back(static_cast<int>(origin));
  }

  Steps<N> a_, b_;
  Index count_;
  double alpha_, beta_;
  std::vector<double> earlier_, costs_;
  std::vector<std::vector<int>> origins_;
};

}  // namespace

Samplers optimal_samplers(const Matrix& a, const Matrix& b, const PaperOptions& options,
                          double bound) {
  const double rows = static_cast<double>(b.rows()), side = static_cast<double>(b.cols() + 2);
  const double width = std::min(2.0 * options.window + 2, rows);
  const double states = options.sampling == Sampling::both ? width * width : width;
  const double bytes = rows * (16 * width * side * side + 2 * states);
  if (bytes > 1e8) require_memory(bytes, "optimal sampling with this window");
  return with_dimension(a.cols(), [&](auto n) { return Program<n>(a, b, options).solve(bound); });
}

}  // namespace flexform::curves
