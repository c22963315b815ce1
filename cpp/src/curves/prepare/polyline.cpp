#include "curves/prepare/polyline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "core/dimension.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

// Wide enough for single-precision input and for map coordinates, whose rounding is coarse.
constexpr double kTiedRadius = 1e-6;

int distinct_points(MatrixView points, int enough) {
  std::vector<Index> seen;
  for (Index i = 0; i < points.rows() && static_cast<int>(seen.size()) < enough; ++i) {
    const auto same = [&](Index earlier) { return points.row(earlier) == points.row(i); };
    if (std::none_of(seen.begin(), seen.end(), same)) seen.push_back(i);
  }
  return static_cast<int>(seen.size());
}

void check_layout(Index rows, Index columns) {
  const std::string shape = "(" + std::to_string(rows) + ", " + std::to_string(columns) + ")";
  if ((rows == 2 || rows == 3 || columns > kMostDimensions) && columns > std::max<Index>(rows, 3)) {
    throw std::invalid_argument("an array of shape " + shape +
                                " looks transposed: give one point a row, (points, dimension)");
  }
  if (columns < 2 || columns > kMostDimensions) {
    throw std::invalid_argument("the dimension must be between 2 and " +
                                std::to_string(kMostDimensions) + ", but the array has shape " +
                                shape);
  }
}

}  // namespace

void check_points(MatrixView points, bool closed) {
  check_layout(points.rows(), points.cols());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index c = 0; c < points.cols(); ++c) {
      const double value = points(i, c);
      if (std::abs(value) <= kLargestCoordinate) continue;
      const char* cause = " has a coordinate beyond 1e140";
      if (std::isnan(value)) cause = " is NaN; coordinates must be finite";
      if (std::isinf(value)) cause = " is at infinity; coordinates must be finite";
      throw std::invalid_argument("point " + std::to_string(i) + cause);
    }
  }
  const int needed = closed ? 3 : 2, found = distinct_points(points, needed);
  if (found < needed) {
    throw std::invalid_argument(std::string("too few distinct points: ") +
                                (closed ? "a closed" : "an open") + " curve needs " +
                                std::to_string(needed) + ", and this has " + std::to_string(found));
  }
}

double polygon_length(MatrixView points, bool closed) {
  const Index last = points.rows() - 1;
  double length = closed ? (points.row(0) - points.row(last)).norm() : 0;
  for (Index i = 0; i < last; ++i) length += (points.row(i + 1) - points.row(i)).norm();
  return length;
}

Projection project(const Matrix& vertices, const Vector& point) {
  Projection best{0, 0, std::numeric_limits<double>::infinity()};
  for (Index i = 0; i + 1 < vertices.rows(); ++i) {
    const auto edge = vertices.row(i + 1) - vertices.row(i);
    const auto offset = point.transpose() - vertices.row(i);
    const double squared = edge.squaredNorm();
    const double along = squared > 0 ? std::clamp(offset.dot(edge) / squared, 0.0, 1.0) : 0;
    const double gap = (offset - along * edge).norm();
    if (gap < best.gap) best = {i, along, gap};
  }
  return best;
}

Polyline::Polyline(MatrixView points, bool closed) : closed_(closed) {
  check_points(points, closed);
  with_dimension(points.cols(), [&](auto n) { take_vertices<n>(points); });
}

template <int N>
void Polyline::take_vertices(MatrixView points) {
  using Point = Eigen::Matrix<double, 1, N, Eigen::RowMajor, 1, N == kAny ? kMostDimensions : N>;
  const Index count = points.rows(), n = points.cols();
  // Measuring from the first point keeps the precision of coordinates with a large offset.
  const Point origin = points.row(0), zero = Point::Zero(n);
  const auto offset = [&](Index i) { return points.row(i).template head<N>(n) - origin; };
  const auto vertex = [&](Index i) { return vertices_.row(i).template head<N>(n); };
  Point reach = zero;
  for (Index i = 1; i < count; ++i) reach = reach.cwiseMax(offset(i).cwiseAbs());
  const double extent = reach.maxCoeff();
  if (extent < kSmallestExtent) throw std::invalid_argument("the curve spans less than 1e-140");

  vertices_.resize(count + 1, n);
  arc_.assign(count + 1, 0);
  vertex(0) = zero;
  Point previous = zero, moment = zero;
  Index kept = 1;
  double length = 0;
  for (Index i = 1; i < count + closed_; ++i) {
    const Point next = offset(i < count ? i : 0);
    const double edge = (next - previous).norm();
    if (edge <= kShortestEdge * extent) continue;
    moment += edge * (next + previous);
    arc_[kept] = length += edge;
    vertex(kept++) = previous = next;
  }
  vertices_.conservativeResize(kept, n);
  arc_.resize(kept);

  const Point centroid = moment / (2 * length);
  centre_ = (origin + centroid).transpose();
  length_ = length;
  for (Index i = 0; i < kept; ++i) vertex(i) = (vertex(i) - centroid) / length;
  for (double& arc : arc_) arc /= length;
}

Vectors Polyline::sample(Index count, double start) const {
  const double spacing = 1.0 / static_cast<double>(closed_ ? count : count - 1);
  Scalars positions(count);
  for (Index k = 0; k < count; ++k) positions[k] = start + static_cast<double>(k) * spacing;
  return points_at(positions);
}

Vectors Polyline::points_at(const Scalars& positions) const {
  const Index n = vertices_.cols(), last_edge = vertices_.rows() - 2;
  Vectors samples(positions.size(), n);
  Index edge = 0;
  for (Index k = 0; k < positions.size(); ++k) {
    double at = positions[k];
    while (closed_ && at >= 1) at -= 1;
    if (at < arc_[edge]) edge = 0;
    // Most moves are short; the search keeps a curve of millions of points from being walked.
    for (int step = 0; step < 4 && edge < last_edge && arc_[edge + 1] <= at; ++step) ++edge;
    if (edge < last_edge && arc_[edge + 1] <= at) {
      edge = std::upper_bound(arc_.begin() + edge, arc_.end() - 1, at) - arc_.begin() - 1;
    }
    const double span = arc_[edge + 1] - arc_[edge];
    const double t = span > 0 ? (at - arc_[edge]) / span : 0;
    for (Index c = 0; c < n; ++c) {
      samples(k, c) = vertices_(edge, c) + t * (vertices_(edge + 1, c) - vertices_(edge, c));
    }
  }
  return samples;
}

Polyline::Nearest Polyline::nearest(const Vector& point) const {
  const Projection found = project(vertices_, (point - centre_) / length_);
  return {arc_[found.edge] + found.along * (arc_[found.edge + 1] - arc_[found.edge]), found.gap};
}

std::vector<double> Polyline::farthest_vertices() const {
  const Index count = vertices_.rows() - 1;
  const Vector radii = vertices_.topRows(count).rowwise().squaredNorm();
  Index farthest = 0;
  const double tied = radii.maxCoeff(&farthest) * (1 - 2 * kTiedRadius);
  std::vector<double> starts;
  for (Index i = 0; i < count; ++i) {
    if (radii[i] < tied) continue;
    // Only where the radius stops rising: a vertex added along an edge never qualifies.
    const auto vertex = vertices_.row(i);
    const bool peak = vertex.dot(vertex - vertices_.row(i > 0 ? i - 1 : count - 1)) > 0 &&
                      vertex.dot(vertex - vertices_.row(i + 1)) > 0;
    if (peak || i == farthest) starts.push_back(arc_[i]);
  }
  return starts;
}

}  // namespace flexform::curves
