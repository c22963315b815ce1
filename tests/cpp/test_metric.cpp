#include <doctest/doctest.h>

#include <Eigen/LU>
#include <Eigen/SVD>
#include <cstdlib>
#include <limits>
#include <vector>

#include "flexform/curves/metric.hpp"
#include "flexform/error.hpp"
#include "lie/procrustes.hpp"

using namespace flexform;
using namespace flexform::curves;

TEST_CASE("the best rotation gains the sum of the signed singular values") {
  std::srand(1);
  for (const int n : {2, 3, 4}) {
    for (int trial = 0; trial < 12; ++trial) {
      const int rank = trial % (n + 1);
      Matrix covariance = Matrix::Zero(n, n);
      for (int k = 0; k < rank; ++k) {
        const Vector u = Vector::Random(n), v = Vector::Random(n);
        covariance += u.lazyProduct(v.transpose());
      }
      Vector values =
          Eigen::JacobiSVD<Matrix, Eigen::NoQRPreconditioner>(covariance).singularValues();
      if (covariance.determinant() < 0) values[n - 1] *= -1;
      Matrix rotation(n, n);
      CHECK(lie::best_rotation(covariance.data(), n, rotation.data()) ==
            doctest::Approx(values.sum()));
      CHECK(rotation.cwiseProduct(covariance).sum() == doctest::Approx(values.sum()));
      CHECK(rotation.lazyProduct(rotation.transpose()).isIdentity(1e-12));
      CHECK(rotation.determinant() > 0);
    }
  }
}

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
