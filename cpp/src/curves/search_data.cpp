#include "curves/search_data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curves/matcher.hpp"
#include "curves/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kCoarseSegments = 50;

std::vector<float> by_coordinate(const Track& rows) {
  std::vector<float> values(rows.size());
  Eigen::Map<Eigen::ArrayXXf>(values.data(), rows.rows(), rows.cols()) = rows.cast<float>();
  return values;
}

// Segment vectors, as the method's cost compares them.
Track cost_vectors(const Track& points, const Options& options) {
  const Index count = points.rows() - !options.closed;
  const Track ring = pad(points, 1, Ends::wrap);
  const Track segments = (ring.middleRows(2, count) - ring.middleRows(1, count)) * count;
  if (options.method != Method::srv) return segments;
  return segments.colwise() / dot(segments, segments).sqrt().sqrt().max(1e-100);
}

// Sums the winding number over scan lines. Small loops, as where a thin stalk crosses itself, leave
// the inside clear; a figure eight or a bare line has none.
int turning_of(const Matrix& outline) {
  constexpr int kLines = 24;
  const double bottom = outline.col(1).minCoeff();
  const double spacing = (outline.col(1).maxCoeff() - bottom) / kLines;
  double positive = 0, negative = 0;
  std::vector<std::pair<double, int>> crossings;
  for (int line = 0; line < kLines; ++line) {
    const double y = bottom + (line + 0.4321) * spacing;  // off the vertices of regular figures
    crossings.clear();
    for (Index to = 0, from = outline.rows() - 1; to < outline.rows(); from = to++) {
      const double below = outline(from, 1) - y, above = outline(to, 1) - y;
      if ((below < 0) == (above < 0)) continue;
      const double x = (outline(from, 0) * above - outline(to, 0) * below) / (above - below);
      crossings.emplace_back(x, below < 0 ? -1 : 1);
    }
    std::sort(crossings.begin(), crossings.end());
    int winding = 0;
    for (std::size_t k = 0; k + 1 < crossings.size(); ++k) {
      winding += crossings[k].second;
      const double area = (crossings[k + 1].first - crossings[k].first) * spacing * winding;
      (area > 0 ? positive : negative) += std::abs(area);
    }
  }
  const double larger = std::max(positive, negative), smaller = std::min(positive, negative);
  if (larger < 1e-4 || smaller > 0.02 * larger) return 0;
  return positive > negative ? 1 : -1;
}

}  // namespace

int fine_segments(const Options& options) { return options.samples - !options.closed; }

int coarse_segments(const Options& options) {
  return std::min(kCoarseSegments, fine_segments(options));
}

SearchData::SearchData(const PreparedCurve::State& state, const Options& options) {
  const Matrix& samples = state.samples;
  const Matrix points = read_evenly(samples, coarse_segments(options), options.closed);

  fine = by_coordinate(cost_vectors(samples, options));
  coarse = by_coordinate(cost_vectors(points, options));
  coarse_points = by_coordinate(points.rowwise() - points.colwise().mean());
  if (options.method == Method::lattice) {
    detail = measure_detail(samples, state.texture, options.closed);
  }
  if (options.closed && samples.cols() == 2) turning = turning_of(samples);
  spread = samples.squaredNorm() / static_cast<double>(samples.rows());
}

}  // namespace flexform::curves
