// The statistics as a C++ program calls them, on curves whose answers are known.
#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>

#include "flexform/curves/statistics.hpp"
#include "flexform/error.hpp"

using namespace flexform;
using namespace flexform::curves;

namespace {

Matrix segment(double length) { return (Matrix(2, 2) << 0, 0, length, 0).finished(); }

double span(const Matrix& points) { return (points.bottomRows(1) - points.topRows(1)).norm(); }

Metric sized_metric() {
  Options options(Closure::open);
  options.keep_size = true;
  return Metric(options);
}

}  // namespace

TEST_CASE("the lengths of segments interpolate, average and transfer") {
  const Metric metric = sized_metric();
  const PreparedCurve a = metric.prepare(segment(2)), b = metric.prepare(segment(3));
  CHECK(span(geodesic(metric, a, b, 3)[1]) == doctest::Approx(2.5).epsilon(0.01));
  CHECK(span(transfer(metric, a, b, b)) == doctest::Approx(4).epsilon(0.01));
  CHECK(span(exp(metric, a, 2 * log(metric, a, {b}))[0]) == doctest::Approx(4).epsilon(0.01));

  MeanOptions options;
  options.weights = {1, 3};
  const Mean found = mean(metric, {a, b}, options);
  CHECK(found.converged);
  CHECK(span(found.shape.points()) == doctest::Approx(2.75).epsilon(0.01));
}

TEST_CASE("a mean refuses what it cannot average") {
  const Metric metric = sized_metric();
  const PreparedCurve flat = metric.prepare(segment(1));
  CHECK_THROWS_AS(mean(metric, {}), std::invalid_argument);
  CHECK_THROWS_AS(mean(metric, {flat, metric.prepare(Matrix::Identity(3, 3))}), ShapeError);
}
