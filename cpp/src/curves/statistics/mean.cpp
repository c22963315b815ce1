// The Karcher mean of curves (section 6.1).
#include <Eigen/LU>
#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/job.hpp"
#include "curves/detail/texture.hpp"
#include "curves/prepare/order.hpp"
#include "curves/prepare/polyline.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/statistics/chart.hpp"
#include "curves/tolerances.hpp"
#include "flexform/curves/statistics.hpp"
#include "lie/weights.hpp"

namespace flexform::curves {
namespace {

constexpr std::size_t kMedoidSample = 32;
constexpr int kPatience = 2;  // matching again can raise the variance for one step
constexpr double kKeptBend = 0.75;
constexpr double kVanished = 1e-3;  // a length, as a share of the previous estimate's

struct Member {
  const PreparedCurve* curve;
  double weight;
  std::size_t index;  // among the inputs
};

// One estimate of the mean, and the members as it sees them.
struct Estimate {
  PreparedCurve shape;
  std::vector<Registration> registrations;
  Vector gradient;  // the weighted mean of the tangent vectors
  double variance = 0;
};

// Matching is discontinuous, so even the rounding of a sum must not depend on the inputs' order.
std::vector<Member> sorted_members(const std::vector<PreparedCurve>& curves,
                                   const std::vector<double>& weights, bool keep_size) {
  std::vector<Member> members;
  for (std::size_t i = 0; i < curves.size(); ++i) members.push_back({&curves[i], weights[i], i});
  std::stable_sort(members.begin(), members.end(), [&](const Member& x, const Member& y) {
    if (precedes(*x.curve, *y.curve, keep_size)) return true;
    return !precedes(*y.curve, *x.curve, keep_size) && x.weight < y.weight;
  });
  return members;
}

// Of many members, those at equal steps of cumulative weight stand for the rest.
PreparedCurve medoid(const std::vector<Member>& members, const Options& options) {
  std::vector<PreparedCurve> sample;
  std::vector<double> weights;
  double before = 0.5;
  for (const Member& member : members) {
    const double after = before + member.weight * kMedoidSample;
    const double weight =
        members.size() <= kMedoidSample ? member.weight : std::floor(after) - std::floor(before);
    if (weight > 0) {
      sample.push_back(*member.curve);
      weights.push_back(weight);
    }
    before = after;
  }
  const Matrix distances = Metric(options).pairwise(sample);
  const Eigen::Map<const Vector> factors(weights.data(), static_cast<Index>(weights.size()));
  const Vector costs = distances.cwiseAbs2().lazyProduct(factors);
  // Near ties, as between the two members of a pair, go to the first.
  Index best = 0;
  while (costs[best] > costs.minCoeff() * (1 + 1e-6)) ++best;
  if (!options.keep_size) return sample[best];
  // The authors' frame suits curves of about the base's size, and the medoid's may be far from the
  // mean's.
  PreparedCurve::State state = sample[best].state();
  state.placement.length = 0;
  for (const Member& member : members) {
    state.placement.length += member.weight * member.curve->placement().length;
  }
  return {std::move(state), options};
}

// The mean, moved as the nodes of the match are. Between two nodes the metric compares only a
// chord, and reading the member there straightens the mean. That keeps spikes from growing, but on
// a deeply lobed curve it can cost more than averaging gains.
Matrix displaced(const Chart& chart, const PreparedCurve& curve, const Correspondence& match) {
  const Options& options = chart.base().options();
  const Matrix moves =
      chart.points(curve, {match.on_b, match.rotation}) - read_points(chart.base(), match.on_a);
  Correspondence to_nodes = match;
  std::iota(to_nodes.on_b.begin(), to_nodes.on_b.end(), 0.0);
  return chart.base().samples() + read_rows(moves.topRows(moves.rows() - options.closed),
                                            at_samples_of_a(to_nodes, options), options.closed);
}

class Descent {
 public:
  Descent(const std::vector<Member>& members, const Options& options)
      : members_(members),
        options_(options),
        block_(std::clamp<std::size_t>(members.size() / 256, 1, 8)),
        blocks_((members.size() + block_ - 1) / block_),
        matchers_(make_matchers(options, blocks_)) {}

  const Options& options() const { return options_; }

  // Sums run over fixed blocks, so that the thread count leaves no trace.
  Estimate evaluate(PreparedCurve shape, bool keep_bends) const {
    const Chart chart(shape, options_);
    std::vector<Registration> registrations(members_.size());
    Matrix sums = Matrix::Zero(blocks_, chart.space().size());
    parallel_for(blocks_, [&](std::size_t block, int worker) {
      for (std::size_t i = block * block_; i < std::min((block + 1) * block_, registrations.size());
           ++i) {
        const PreparedCurve& curve = *members_[i].curve;
        const Correspondence match = matchers_[worker]->match(shape, curve);
        registrations[i] = chart.read(match);
        Matrix points = chart.points(curve, registrations[i]);
        if (keep_bends) points += kKeptBend * (displaced(chart, curve, match) - points);
        sums.row(block) += members_[i].weight * chart.space().log(points).transpose();
      }
    });
    double variance = 0;
    for (std::size_t i = 0; i < registrations.size(); ++i) {
      variance += members_[i].weight * registrations[i].length * registrations[i].length;
    }
    return {std::move(shape), std::move(registrations), sums.colwise().sum().transpose(), variance};
  }

  // The next estimate keeps these points as its samples: resampling would make it drift. There is
  // none if the members cancel, as opposite strokes do when they may be neither turned nor
  // reversed.
  std::optional<PreparedCurve> step(const Estimate& estimate) const {
    const Matrix points = Chart(estimate.shape, options_).space().exp(estimate.gradient);
    const double length = polygon_length(points, options_.closed);
    if (!(length > (options_.keep_size ? kSameShape : kVanished))) return std::nullopt;
    const double unit = options_.keep_size ? estimate.shape.placement().length : 1;
    return PreparedCurve::from_samples(unit * points, estimate.shape.state().texture, options_);
  }

  // The estimate in the first input's pose, with the members' average texture.
  PreparedCurve finish(const Estimate& estimate, const Options& options) const {
    PreparedCurve::State state = estimate.shape.state();
    Matrix texture = Matrix::Zero(state.texture.rows(), state.texture.cols());
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const PreparedCurve& curve = *members_[i].curve;
      const Registration& registration = estimate.registrations[i];
      texture += members_[i].weight * read_texture(curve, registration.at,
                                                   registration.at.back() < registration.at.front(),
                                                   registration.rotation.determinant() < 0);
      if (members_[i].index != 0) continue;
      const Placement& first = curve.placement();
      state.placement = {first.centre, options.keep_size ? state.placement.length : first.length,
                         registration.rotation.lazyProduct(first.axes)};
    }
    state.texture = to_texture(texture);
    return {std::move(state), options};
  }

 private:
  const std::vector<Member>& members_;
  Options options_;
  std::size_t block_, blocks_;
  std::vector<std::unique_ptr<Matcher>> matchers_;
};

bool negligible(double distance, const PreparedCurve& curve, const Options& options) {
  const double length = options.keep_size ? curve.placement().length : 1;
  return distance <= kSameShape * algorithm_of(options).unit(length);
}

bool is_a_member(const Estimate& estimate, const Options& options) {
  return std::any_of(estimate.registrations.begin(), estimate.registrations.end(),
                     [&](const Registration& registration) {
                       return negligible(registration.length, estimate.shape, options);
                     });
}

struct Outcome {
  Estimate best;
  int iterations;
  bool converged, moved;
};

Outcome descend(const Descent& descent, const PreparedCurve& start, bool keep_bends, int iterations,
                const MeanOptions& settings) {
  Estimate best = descent.evaluate(start, keep_bends);
  std::optional<PreparedCurve> next = descent.step(best);
  const double first_variance = best.variance;
  int stalls = 0;
  const auto converged = [&] {
    return stalls == kPatience || negligible(std::sqrt(best.variance), start, descent.options());
  };
  for (; next && !converged() && iterations < settings.max_iterations; ++iterations) {
    Estimate estimate = descent.evaluate(*next, keep_bends);
    next = descent.step(estimate);
    advance();
    stalls = estimate.variance < best.variance * (1 - settings.tolerance) ? 0 : stalls + 1;
    if (estimate.variance < best.variance) best = std::move(estimate);
  }
  return {best, iterations, converged(), best.variance < first_variance};
}

}  // namespace

Mean mean(const Metric& metric, const std::vector<PreparedCurve>& curves,
          const MeanOptions& settings, const Execution& execution) {
  const std::vector<double> weights = lie::unit_weights(settings.weights, curves.size());
  if (settings.max_iterations < 0) throw std::invalid_argument("max_iter must not be negative");
  if (!(settings.tolerance >= 0)) throw std::invalid_argument("tol must not be negative or NaN");
  if (settings.start) check_base(metric, *settings.start);
  metric.check(curves, settings.start.value_or(curves.front()).dimension());

  const Options options = without_detail(metric.options());
  const std::vector<Member> members = sorted_members(curves, weights, options.keep_size);
  const Job job(execution, settings.max_iterations);
  const Descent descent(members, options);
  const PreparedCurve start = settings.start ? *settings.start : medoid(members, options);
  Outcome outcome = descend(descent, start, false, 0, settings);
  // A start that is a mean already may stand, but a single member is no average.
  const bool stuck = outcome.converged && outcome.iterations > 0 && !outcome.moved &&
                     (!settings.start || is_a_member(outcome.best, options));
  if (stuck) outcome = descend(descent, start, true, outcome.iterations, settings);

  const Estimate& best = outcome.best;
  Mean result{descent.finish(best, metric.options()),
              best.variance,
              outcome.converged,
              outcome.iterations,
              Vector(curves.size()),
              std::vector<Matrix>(curves.size())};
  const Chart chart(result.shape, options);
  for (std::size_t i = 0; i < members.size(); ++i) {
    result.distances[members[i].index] = best.registrations[i].length;
    result.aligned[members[i].index] =
        result.shape.place(chart.points(*members[i].curve, best.registrations[i]));
  }
  return result;
}

}  // namespace flexform::curves
