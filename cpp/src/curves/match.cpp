#include "curves/match.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

#include "core/job.hpp"
#include "curves/prepare/polyline.hpp"
#include "curves/prepare/positions.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/tolerances.hpp"
#include "lie/rotation.hpp"

namespace flexform::curves {
namespace {

// The curve at the nodes, over its input. Smoothing has moved its landmarks, so they are put back.
Matrix polygon_over(const PreparedCurve& curve, const std::vector<double>& at,
                    const std::vector<std::size_t>& pinned) {
  Matrix polygon = read_points(curve, at);
  const Landmarks& landmarks = curve.landmarks();
  for (const std::size_t node : pinned) {
    for (Index k = 0; k < landmarks.at.size(); ++k) {
      const double gap = at[node] - landmarks.at[k];
      const double apart =
          curve.options().closed ? std::remainder(gap, curve.options().samples) : gap;
      if (std::abs(apart) < kSameLandmark) polygon.row(node) = landmarks.points.row(k);
    }
  }
  return curve.place(polygon);
}

}  // namespace

Match describe_match(const PreparedCurve& a, const PreparedCurve& b, const Correspondence& path,
                     const Correspondence& points, const Options& options) {
  const std::vector<double> on_a(points.on_a.begin(), points.on_a.begin() + options.samples);
  const std::vector<double> on_b(points.on_b.begin(), points.on_b.begin() + options.samples);
  const Placement &of_a = a.placement(), &of_b = b.placement();

  Match match;
  match.distance = path.distance;
  match.geodesic_length = path.geodesic_length;
  match.scale = of_b.length / of_a.length;
  const double size = options.keep_size ? match.scale : 1;
  match.a = a.place(read_points(a, on_a));
  match.b = a.place(size * read_points(b, on_b).lazyProduct(points.rotation.transpose()));
  match.a_position = positions_on_input(a, on_a);
  match.b_position = positions_on_input(b, on_b);
  match.rotation =
      of_a.axes.transpose().lazyProduct(Matrix(points.rotation.lazyProduct(of_b.axes)));
  match.mirrored = lie::determinant(match.rotation) < 0;
  match.reversed = path.reversed() != (of_a.reversed != of_b.reversed);
  match.path.resize(static_cast<Index>(path.on_a.size()), 2);
  for (Index k = 0; k < match.path.rows(); ++k) match.path.row(k) << path.on_a[k], path.on_b[k];
  match.over_a = polygon_over(a, points.on_a, points.pinned);
  match.over_b = polygon_over(b, points.on_b, points.pinned);
  return match;
}

Matrix Match::transfer(MatrixView points) const {
  if (over_a.rows() < 2 || points.cols() != over_a.cols()) {
    throw std::invalid_argument("the points must have " + std::to_string(over_a.cols()) +
                                " coordinates, as the curves do");
  }
  if (!(points.array().abs() <= kLargestCoordinate).all())
    throw std::invalid_argument("the points must be finite");
  Matrix carried(points.rows(), points.cols());
  for (Index k = 0; k < points.rows(); ++k) {
    checkpoint();
    const Projection nearest = project(over_a, points.row(k).transpose());
    const auto on = [&](const Matrix& polygon) -> Matrix {
      return (1 - nearest.along) * polygon.row(nearest.edge) +
             nearest.along * polygon.row(nearest.edge + 1);
    };
    carried.row(k) = on(over_b) + scale * Matrix(points.row(k) - on(over_a)).lazyProduct(rotation);
  }
  return carried;
}

}  // namespace flexform::curves
