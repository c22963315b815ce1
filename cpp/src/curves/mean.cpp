// The Karcher mean of curves (section 6.1).
#include <Eigen/LU>
#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "curves/chart.hpp"
#include "curves/polyline.hpp"
#include "curves/texture.hpp"
#include "flexform/curves/statistics.hpp"
#include "lie/weights.hpp"
#include "parallel.hpp"

namespace flexform::curves {
namespace {

constexpr std::size_t kMedoidSample = 32;
constexpr int kPatience = 2;  // matching again can raise the variance for one step
constexpr double kKeptBend = 0.75;
constexpr double kSameShape = 1e-7;  // a distance, as a share of the curves' size
constexpr double kVanished = 1e-3;   // a length, as a share of the previous estimate's

struct Member {
  const PreparedCurve* curve;
  double weight;
  std::size_t index;  // among the inputs
};

// One estimate of the mean, and the members as it sees them.
struct Estimate {
  PreparedCurve shape;
  std::vector<Reading> readings;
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
PreparedCurve medoid(const std::vector<Member>& members, const Options& options,
                     const Execution& execution) {
  std::vector<PreparedCurve> sample;
  std::vector<double> weights;
  double before = 0.5;
  for (const Member& member : members) {
    const double after = before + member.weight * kMedoidSample;
    const double weight =
        members.size() <= kMedoidSample ? member.weight : std::floor(after) - std::floor(before);
    if (weight > 0) sample.push_back(*member.curve), weights.push_back(weight);
    before = after;
  }
  const Matrix distances = Metric(options).pairwise(sample, execution);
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
  Descent(const std::vector<Member>& members, const Options& options, const Execution& execution)
      : members_(members),
        options_(options),
        execution_(execution),
        block_(std::clamp<std::size_t>(members.size() / 256, 1, 8)),
        blocks_((members.size() + block_ - 1) / block_),
        matchers_(make_matchers(options, blocks_, execution)) {}

  const Options& options() const { return options_; }

  // Sums run over fixed blocks, so that the thread count leaves no trace.
  Estimate evaluate(PreparedCurve shape, bool keep_bends) const {
    const Chart chart(shape, options_);
    std::vector<Reading> readings(members_.size());
    Matrix sums = Matrix::Zero(blocks_, chart.space().size());
    parallel_for(blocks_, execution_, [&](std::size_t block, int worker) {
      for (std::size_t i = block * block_; i < std::min((block + 1) * block_, readings.size());
           ++i) {
        const PreparedCurve& curve = *members_[i].curve;
        const Correspondence match = matchers_[worker]->match(shape, curve);
        readings[i] = chart.read(match);
        Matrix points = chart.points(curve, readings[i]);
        if (keep_bends) points += kKeptBend * (displaced(chart, curve, match) - points);
        sums.row(block) += members_[i].weight * chart.space().log(points).transpose();
      }
    });
    double variance = 0;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      variance += members_[i].weight * readings[i].length * readings[i].length;
    }
    return {std::move(shape), std::move(readings), sums.colwise().sum().transpose(), variance};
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
      const Reading& reading = estimate.readings[i];
      texture += members_[i].weight * read_texture(curve, reading.at,
                                                   reading.at.back() < reading.at.front(),
                                                   reading.rotation.determinant() < 0);
      if (members_[i].index != 0) continue;
      const Placement& first = curve.placement();
      state.placement = {first.centre, options.keep_size ? state.placement.length : first.length,
                         reading.rotation.lazyProduct(first.axes)};
    }
    state.texture = to_texture(texture);
    return {std::move(state), options};
  }

 private:
  const std::vector<Member>& members_;
  Options options_;
  const Execution& execution_;
  std::size_t block_, blocks_;
  std::vector<std::unique_ptr<Matcher>> matchers_;
};

bool negligible(double distance, const PreparedCurve& curve, const Options& options) {
  const double length = options.keep_size ? curve.placement().length : 1;
  return distance <= kSameShape * (options.method == Method::srv ? std::sqrt(length) : length);
}

bool is_a_member(const Estimate& estimate, const Options& options) {
  return std::any_of(
      estimate.readings.begin(), estimate.readings.end(),
      [&](const Reading& reading) { return negligible(reading.length, estimate.shape, options); });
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
  const Descent descent(members, options, execution);
  const PreparedCurve start =
      settings.start ? *settings.start : medoid(members, options, execution);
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
    result.distances[members[i].index] = best.readings[i].length;
    result.aligned[members[i].index] =
        result.shape.place(chart.points(*members[i].curve, best.readings[i]));
  }
  return result;
}

}  // namespace flexform::curves
