#include <doctest/doctest.h>

#include <cstdlib>
#include <limits>
#include <vector>

#include "flexform/curves/metric.hpp"
#include "flexform/curves/representation.hpp"
#include "flexform/error.hpp"

using namespace flexform;
using namespace flexform::curves;

TEST_CASE("distance, match and pairwise agree on any number of threads") {
  std::srand(2);
  for (const Closure closure : {Closure::open, Closure::closed}) {
    for (const auto& [samples, dimension] : {std::pair{4, 2}, {64, 2}, {21, 3}, {12, 4}}) {
      Options options(closure);
      options.samples = samples;
      options.mirror = true;
      options.method = dimension == 3 ? Method::srv : Method::lattice;
      const Metric metric(options);
      std::vector<Eigen::MatrixXd> points;  // by columns, as most programs hold them
      for (int i = 0; i < 4; ++i) points.push_back(Eigen::MatrixXd::Random(6 + i, dimension));
      const std::vector<PreparedCurve> curves = metric.prepare(points);
      const Matrix distances = metric.pairwise(curves, Execution{1, {}});
      CHECK(distances == metric.pairwise(curves, curves, {3, {}}));
      CHECK(distances(1, 2) > 0);
      CHECK(distances(1, 2) == metric.distance(curves[2], curves[1]));
      CHECK(distances(1, 2) == metric.match(curves[1], curves[2]).distance);
      CHECK(metric.distance(curves[0], metric.prepare(3 * points[0].colwise().reverse())) < 1e-6);
    }
  }
}

TEST_CASE("bad input throws, and names the curve") {
  const Metric metric{Options(Closure::closed)};
  std::vector<Matrix> points{Matrix::Random(5, 2), Matrix::Random(5, 2)};
  PreparedCurve::State state = metric.prepare(points[0]).state();
  state.samples.conservativeResize(99, 2);
  CHECK_THROWS_AS(PreparedCurve(state, metric.options()), std::invalid_argument);
  points[1](3, 0) = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH_AS(metric.prepare(points),
                       "shape 1: point 3 is NaN; coordinates must be finite", ShapeError);
}

TEST_CASE("a curve that was moved from is still whole") {
  const Metric metric{Options(Closure::closed)};
  PreparedCurve curve = metric.prepare(Matrix::Random(5, 2));
  const PreparedCurve taken = std::move(curve);
  CHECK(metric.distance(curve, taken) == 0);
  Representation motions = Representation::from_points(taken.samples(), Closure::closed);
  const Representation other = std::move(motions);
  CHECK(motions.distance(other) == 0);
}

TEST_CASE("a value outside its enum is refused") {
  Options method(Closure::closed), sampling(Closure::closed);
  method.method = static_cast<Method>(7);
  sampling.method = Method::paper;
  sampling.paper.sampling = static_cast<Sampling>(-1);
  CHECK_THROWS_AS(Metric{method}, std::invalid_argument);
  CHECK_THROWS_AS(Metric{sampling}, std::invalid_argument);
  CHECK_THROWS_AS(
      Representation::from_points(Matrix::Random(5, 2), Closure::open, static_cast<Frame>(3)),
      std::invalid_argument);
}
