// A descriptor must ignore what the metric ignores, and see what it sees.
#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "curves/detail/texture.hpp"
#include "flexform/curves/descriptor.hpp"
#include "flexform/error.hpp"

using namespace flexform;
using namespace flexform::curves;

namespace {

constexpr Index kSamples = 96;

// A curve with no symmetry.
Matrix lopsided(Index dimension, bool closed) {
  Matrix points(kSamples, dimension);
  for (Index i = 0; i < kSamples; ++i) {
    const double t = (closed ? 2 : 1.3) * std::acos(-1.0) * static_cast<double>(i) / kSamples;
    const double radius = 1 + 0.3 * std::cos(2 * t) + 0.25 * std::sin(3 * t + 1);
    for (Index c = 0; c < dimension; ++c) {
      const auto turns = static_cast<double>(c);
      points(i, c) = c == 0   ? radius * std::cos(t)
                     : c == 1 ? radius * std::sin(t)
                              : 0.4 * std::sin(turns * t + 0.5);
    }
  }
  return points;
}

// The points are taken as the samples, so that no canonical pose can hide a dependence on it. The
// texture follows the distance from the origin, and so moves with them.
PreparedCurve as_is(const Matrix& points, const Options& options) {
  const Vector radii = points.rowwise().norm();
  const Matrix texture = (radii * 40 / radii.mean()).replicate(1, kTextureChannels);
  return PreparedCurve::from_samples(points, to_texture(texture), options);
}

double gap(const Matrix& a, const Matrix& b, const Options& options) {
  const Descriptors rows = describe(Metric(options), {as_is(a, options), as_is(b, options)});
  return (rows.row(0) - rows.row(1)).norm();
}

void check_gap(double found, bool ignored) {
  CAPTURE(ignored);
  CAPTURE(found);
  CHECK((ignored ? found < 1e-4 : found > 1e-2));
}

}  // namespace

TEST_CASE("each option decides whether its change shows") {
  for (const Index dimension : {2, 3, 5}) {
    for (int bits = 0; bits < 32; ++bits) {
      Options options(bits & 1 ? Closure::closed : Closure::open);
      options.samples = kSamples;
      options.mirror = bits & 2, options.rotate = bits & 4;
      options.reverse = bits & 8, options.keep_size = bits & 16;
      CAPTURE(dimension);
      CAPTURE(bits);
      const Matrix points = lopsided(dimension, options.closed);
      Matrix turned = points, mirrored = points, restarted = points;
      turned.col(0) = 0.6 * points.col(0) - 0.8 * points.col(1);
      turned.col(1) = 0.8 * points.col(0) + 0.6 * points.col(1);
      mirrored.col(0) *= -1;
      restarted << points.bottomRows(17), points.topRows(kSamples - 17);

      check_gap(gap(points, turned, options), options.rotate);
      check_gap(gap(points, 3 * points, options), !options.keep_size);
      if (options.closed) check_gap(gap(points, restarted, options), true);
      // Beyond three dimensions handedness goes unseen, and beyond two the direction of a loop.
      if (options.mirror || dimension <= 3)
        check_gap(gap(points, mirrored, options), options.mirror);
      if (options.reverse || !options.closed || (dimension == 2 && !options.mirror)) {
        check_gap(gap(points, points.colwise().reverse(), options), options.reverse);
      }
    }
  }
}

TEST_CASE("flat curves and the fewest samples give finite rows") {
  Matrix line(3, 2);
  line << 0, 0, 1, 0, 2, 0;
  for (const Closure closure : {Closure::open, Closure::closed}) {
    Options options(closure);
    options.samples = 4;
    const Metric metric(options);
    CHECK(describe(metric, {metric.prepare(line)}).allFinite());
  }
}

TEST_CASE("mixed dimensions are refused") {
  const Metric metric{Options(Closure::closed)};
  const std::vector<PreparedCurve> curves{metric.prepare(lopsided(2, true)),
                                          metric.prepare(lopsided(3, true))};
  CHECK_THROWS_AS(describe(metric, curves), ShapeError);
  CHECK(describe(metric, {}).rows() == 0);
}
