// The Karcher mean of curves (section 6.1).
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/job.hpp"
#include "curves/detail/texture.hpp"
#include "curves/freedom.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/statistics/chart.hpp"
#include "curves/statistics/members.hpp"
#include "flexform/curves/statistics.hpp"
#include "lie/weights.hpp"

namespace flexform::curves {
namespace {

// The estimate in the first input's pose, with the members' average texture.
PreparedCurve finish(const Members& members, const Estimate& estimate, const Options& options) {
  PreparedCurve::State state = estimate.shape.state();
  Matrix texture = Matrix::Zero(state.texture.rows(), state.texture.cols());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const PreparedCurve& curve = *members[i].curve;
    const auto& [at, rotation] = estimate.registrations[i];
    const bool reversed = at.back() < at.front(), mirrored = lie::determinant(rotation) < 0;
    texture += members[i].weight * read_texture(curve, at, reversed, mirrored);
    if (members[i].index != 0) continue;
    // Under a limit on turning, the members share a pose, and the mean keeps that.
    Matrix axes = rotation;
    if (!turns_freely(options)) {
      axes.setIdentity();
      if (mirrored) axes(0, 0) = -1;
    }
    const Placement& first = curve.placement();
    state.placement = {first.centre, options.keep_size ? state.placement.length : first.length,
                       axes.lazyProduct(first.axes)};
  }
  state.texture = to_texture(texture);
  return {std::move(state), options};
}

// A start without landmarks would be matched freely, so it takes those of the members' medoid.
PreparedCurve first_estimate(const Members& members, const Options& options,
                             const MeanOptions& settings) {
  if (!settings.start) return medoid(members, options);
  const auto is_marked = [](const Member& member) {
    return member.curve->landmarks().at.size() > 0;
  };
  if (settings.start->landmarks().at.size() > 0 ||
      std::none_of(members.begin(), members.end(), is_marked)) {
    return *settings.start;
  }
  const PreparedCurve marked = medoid(members, options);
  std::vector<double> on_start =
      algorithm_of(options).make_matcher(options)->register_to(marked, *settings.start).at;
  const double z = options.samples;
  if (options.closed)
    on_start.push_back(on_start.front() + std::copysign(z, on_start.back() - on_start.front()));
  const Eigen::Map<const Vector> table(on_start.data(), static_cast<Index>(on_start.size()));
  const Vector& given = marked.landmarks().at;
  const Matrix found = read_rows(table, {given.begin(), given.end()}, false);
  std::vector<double> at(found.data(), found.data() + found.size());
  for (double& position : at)
    position =
        options.closed ? position - z * std::floor(position / z) : std::clamp(position, 0.0, z - 1);
  PreparedCurve::State state = settings.start->state();
  state.landmarks = {Eigen::Map<const Vector>(at.data(), found.size()),
                     read_points(*settings.start, at)};
  return {std::move(state), options};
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
  const Members members = sorted_members(curves, weights, options.keep_size);
  const Job job(execution, settings.max_iterations);
  const PreparedCurve start = first_estimate(members, options, settings);
  const auto found = algorithm_of(options).average(members, start, options, settings);
  const Estimate& estimate = found.estimate;

  Mean result{finish(members, estimate, metric.options()),
              estimate.variance,
              found.converged,
              found.iterations,
              Vector(curves.size()),
              std::vector<Matrix>(curves.size()),
              std::vector<Matrix>(curves.size())};
  const Chart chart(result.shape, options);
  parallel_for(members.size(), [&](std::size_t i, int) {
    const Member& member = members[i];
    result.distances[member.index] = estimate.lengths[i];
    result.aligned[member.index] =
        result.shape.place(chart.points(*member.curve, estimate.registrations[i]));
    result.coordinates[member.index] = chart.coordinates(*member.curve, estimate.registrations[i]);
  });
  return result;
}

}  // namespace flexform::curves
