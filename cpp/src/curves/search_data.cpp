#include "curves/search_data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curves/detail.hpp"
#include "curves/matcher.hpp"
#include "tune.hpp"

namespace flexform::curves {
namespace {

const int kCoarseSegments = tune("COARSE", 50);

std::vector<float> by_coordinate(const Matrix& rows) {
  std::vector<float> values(rows.size());
  Eigen::Map<Eigen::MatrixXf>(values.data(), rows.rows(), rows.cols()) = rows.cast<float>();
  return values;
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

Matrix cost_vectors(const Matrix& points, const Options& options) {
  const Index count = points.rows() - !options.closed;
  Matrix vectors(count, points.cols());
  for (Index i = 0; i < count; ++i) {
    auto vector = vectors.row(i);
    vector = (points.row(i + 1 < points.rows() ? i + 1 : 0) - points.row(i)) * count;
    if (options.method == Method::srv && vector.squaredNorm() > 0)
      vector /= std::sqrt(vector.norm());
  }
  return vectors;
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
