#include "curves/prepare/respacing.hpp"

#include <algorithm>
#include <cmath>

#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr double kTiedRadius = 1e-5;
// Of an even step. It keeps the points moving where the curve doubles back.
constexpr double kLeastStep = 1e-3;

// Of tied rows the first, so that rounding cannot choose among those of a symmetric figure.
Index farthest_row(const Vectors& ring, const Scalars& steps) {
  Vectors offsets = ring.topRows(steps.size());
  for (Index c = 0; c < offsets.cols(); ++c) {
    offsets.col(c) -= (offsets.col(c) * steps).sum() / steps.sum();
  }
  const Scalars radii = dot(offsets, offsets);
  const double tied = radii.maxCoeff() * (1 - kTiedRadius);
  Index row = 0;
  while (radii[row] < tied) ++row;
  return row;
}

}  // namespace

CanonicalSamples respace(const Polyline& curve, const CanonicalSamples& even, double sigma,
                         const Options& options) {
  const Index count = even.points.rows(), segments = count - !options.closed;
  const double spacing = 1 / static_cast<double>(segments);
  const Vectors smoothed = smooth(even.points, sigma, options.closed ? Ends::wrap : Ends::extend);
  const Vectors ring = pad(smoothed, 1, Ends::wrap).bottomRows(count + 1);
  const Vectors edges = ring.middleRows(1, segments) - ring.topRows(segments);
  const Scalars steps = dot(edges, edges).sqrt() + kLeastStep * spacing;
  const Index first = options.closed && !options.same_start ? farthest_row(ring, steps) : 0;

  CanonicalSamples result{{}, even.axes, even.start, even.reversed, Scalars(count)};
  const double wanted_step = steps.sum() * spacing;
  double passed = 0;
  for (Index k = 0, done = 0, edge = first; k < count; ++k) {
    const double wanted = static_cast<double>(k) * wanted_step;
    for (; done + 1 < segments && passed + steps[edge] <= wanted; ++done) {
      passed += steps[edge];
      if (++edge == segments) edge = 0;
    }
    result.offsets[k] = (static_cast<double>(done) + (wanted - passed) / steps[edge]) * spacing;
  }
  if (!options.closed) result.offsets[segments] = 1;

  const double direction = even.reversed ? -1 : 1;
  result.start += direction * static_cast<double>(first) * spacing;
  if (options.closed) result.start -= std::floor(result.start);
  Scalars positions = result.start + direction * result.offsets + options.closed;
  if (even.reversed) positions.reverseInPlace();
  Vectors points = curve.points_at(positions);
  if (even.reversed) points.colwise().reverseInPlace();
  result.points.resize(count, points.cols());
  for (Index axis = 0; axis < points.cols(); ++axis) {
    result.points.col(axis) = along(points, even.axes.row(axis));
  }
  return result;
}

}  // namespace flexform::curves
