#include "curves/lattice/search_data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kCoarseSegments = 50;

std::vector<float> by_coordinate(const Vectors& rows) {
  std::vector<float> values(rows.size());
  Eigen::Map<Eigen::ArrayXXf>(values.data(), rows.rows(), rows.cols()) = rows.cast<float>();
  return values;
}

// In units of the mean segment.
Vectors segments_of(const Vectors& points, bool closed) {
  const Index count = points.rows() - !closed;
  const Vectors ring = pad(points, 1, Ends::wrap);
  return (ring.middleRows(2, count) - ring.middleRows(1, count)) * count;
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

int coarse_segments(const Options& options) {
  return std::min(kCoarseSegments, segment_count(options));
}

SearchData::SearchData(const Matrix& samples)
    : spread(samples.squaredNorm() / static_cast<double>(samples.rows())) {}

SearchData::SearchData(const Matrix& samples, std::vector<Detail> given, bool closed,
                       const StepCost& cost)
    : fine(by_coordinate(cost.compared(segments_of(samples, closed)))), detail(std::move(given)) {}

SearchData::SearchData(const PreparedCurve::State& state, const Options& options,
                       const StepCost& cost)
    : SearchData(state.samples) {
  const Matrix& samples = state.samples;
  const Matrix points = read_evenly(samples, coarse_segments(options), options.closed);

  fine = by_coordinate(cost.compared(segments_of(samples, options.closed)));
  coarse = by_coordinate(cost.compared(segments_of(points, options.closed)));
  coarse_points = by_coordinate(points.rowwise() - points.colwise().mean());
  if (state.texture.cols() > 0) {
    detail = measure_detail(samples, state.texture, options.closed);
  }
  if (options.closed && samples.cols() == 2) turning = turning_of(samples);
}

}  // namespace flexform::curves
