#include "curves/statistics/fixed_point.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/job.hpp"
#include "curves/freedom.hpp"
#include "curves/pins.hpp"
#include "curves/pose.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/statistics/chart.hpp"

namespace flexform::curves {
namespace {

// Of more members, this many take the first steps, which are the long ones.
constexpr std::size_t kWarmUpMembers = 500;
constexpr double kSamplingError = 3.0 / kWarmUpMembers;  // at most, as a share of the variance

// How far along the members each of the estimate's samples falls, on average, and then its end.
std::vector<double> mean_progress(const Members& members, const Estimate& estimate,
                                  const Options& options) {
  const int segments = segment_count(options);
  std::vector<double> progress(segments + 1, 0);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::vector<double>& at = estimate.registrations[i].at;
    for (int k = 1; k < segments; ++k) progress[k] += members[i].weight * std::abs(at[k] - at[0]);
  }
  progress[segments] = segments;
  return progress;
}

// The turn that leaves the members, on average, as they were given.
Matrix mean_turn_undone(const Members& members, const Estimate& estimate) {
  const Index n = estimate.shape.dimension();
  Matrix sum = Matrix::Zero(n, n), rotation(n, n);
  for (std::size_t i = 0; i < members.size(); ++i) {
    Matrix turn = estimate.registrations[i].rotation;
    if (lie::determinant(turn) < 0) turn.col(0) *= -1;
    sum += members[i].weight * turn;
  }
  best_pose(sum, {false, lie::kPi}, rotation);
  return rotation;
}

// Nothing in the energy holds the samples' spacing, or the pose within a limit on turning. Left
// alone, both would stay those of the first estimate. Each landmark also takes a sample of its own.
PreparedCurve next_estimate(Matrix points, const Members& members, const Estimate& estimate,
                            const Options& options) {
  const int segments = segment_count(options);
  const std::vector<double> progress = mean_progress(members, estimate, options);
  const std::vector<double> samples =
      spread_between({0, segments}, {0, static_cast<double>(segments)});
  Vector landmarks = estimate.shape.landmarks().at;
  std::vector<double> pins{0, static_cast<double>(segments)};
  for (double& at : landmarks) pins.push_back(at = interpolate(samples, progress, at));
  std::sort(pins.begin(), pins.end());
  pins.erase(std::unique(pins.begin(), pins.end()), pins.end());
  const std::vector<int> nodes = nearest_nodes(pins, segments);
  for (double& at : landmarks)
    at = nodes[std::lower_bound(pins.begin(), pins.end(), at) - pins.begin()];

  std::vector<double> at = spread_between(nodes, pins);
  at.resize(options.samples);
  for (double& position : at) position = interpolate(progress, samples, position);
  points = read_smoothly(points, at, options.closed);
  if (!turns_freely(options))
    points = Matrix(points.lazyProduct(mean_turn_undone(members, estimate)));
  return PreparedCurve::from_samples(points, estimate.shape.state().texture, options, landmarks);
}

// `stalls` is how many steps running have left the variance as it was already.
Outcome iterate(const Members& members, const PreparedCurve& start, int stalls,
                const Options& options, const MeanOptions& settings) {
  Outcome outcome{evaluate(members, start, options, observe_by_warp), 0, false};
  Estimate& estimate = outcome.estimate;
  // The mean of a sample is off by that much, which the first step mends at once.
  double expected_fall = stalls > 0 ? kSamplingError * estimate.variance : 0;
  for (;; ++outcome.iterations) {
    outcome.converged =
        stalls == kPatience || negligible(std::sqrt(estimate.variance), start, options);
    if (outcome.converged || outcome.iterations >= settings.max_iterations) break;
    const std::optional<Matrix> points = step(estimate, options);
    if (!points) break;
    const double before = estimate.variance;
    estimate = evaluate(members, next_estimate(*points, members, estimate, options), options,
                        observe_by_warp);
    stalls = estimate.variance < before * (1 - settings.tolerance) - std::exchange(expected_fall, 0)
                 ? 0
                 : stalls + 1;
    advance();
  }
  return outcome;
}

}  // namespace

Observation observe_by_warp(const Chart& chart, Matcher& matcher, const PreparedCurve& curve) {
  Registration registration = matcher.register_to(chart.base(), curve);
  Vector tangent = chart.space().log(chart.points(curve, registration));
  const double length = tangent.norm();
  return {std::move(registration), std::move(tangent), length};
}

Outcome find_fixed_point(const Members& members, const PreparedCurve& start, const Options& options,
                         const MeanOptions& settings) {
  if (members.size() <= 2 * kWarmUpMembers) return iterate(members, start, 0, options, settings);
  const Outcome early =
      iterate(representatives(members, kWarmUpMembers), start, 0, options, settings);
  return iterate(members, early.estimate.shape, early.converged ? kPatience - 1 : 0, options,
                 settings);
}

}  // namespace flexform::curves
