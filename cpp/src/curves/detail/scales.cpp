#include "curves/detail/scales.hpp"

#include "curves/prepare/polyline.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kBins = 100, kBinWidth = 8;
constexpr double kSegments = kBins * kBinWidth;
constexpr double kShortestSmoothed = 1e-3;
constexpr double kSlowest = 0.01;  // a squared speed; it keeps the moments finite at cusps

// A triangular average around every kBinWidth-th value. `values` has that many more at each end.
Scalars binned(const Scalars& values) {
  using Weights = Eigen::Array<double, 2 * kBinWidth, 1>;
  const Weights triangle =
      (kBinWidth - Weights::LinSpaced(-kBinWidth, kBinWidth - 1).abs()) / (kBinWidth * kBinWidth);
  Scalars bins(kBins);
  for (Index b = 0; b < kBins; ++b) {
    bins[b] = (triangle * values.segment<2 * kBinWidth>(b * kBinWidth)).sum();
  }
  return bins;
}

// Noise can make a curve several times longer, so lengths are shares of its smoothed length.
Vectors on_grid(const Vectors& dense, bool closed) {
  const Index segments = texture_segments(closed);
  const bool fits = dense.rows() == segments + !closed;
  const Vectors grid = fits ? dense : Vectors(read_evenly(dense.matrix(), segments, closed));
  const Vectors smoothed =
      smooth(grid, kBinWidth / 2.0, closed ? Ends::wrap : Ends::extend, kBinWidth);
  return grid * (1 / std::max(polygon_length(smoothed.matrix(), closed), kShortestSmoothed));
}

}  // namespace

Index texture_segments(bool closed) { return kBinWidth * (kBins - !closed); }

std::vector<ScaleMoments> scale_moments(const Vectors& dense, bool closed, int finest,
                                        int coarsest) {
  const Vectors grid = on_grid(dense, closed);
  const Index first = Index{4} << coarsest;  // what the blurs of all scales use up at each end
  const Index count = grid.rows() + 2 * kBinWidth, n = grid.cols();
  Vectors curve = pad(grid, first + kBinWidth, closed ? Ends::wrap : Ends::extend), blurred = curve;
  Vectors velocity(count, n), finer_velocity(count, n), moved(count, n);
  std::vector<ScaleMoments> moments(coarsest + 1);
  Index spent = 0;
  for (int scale = 0; scale <= coarsest; ++scale) {
    // A binomial blur with gaps: each doubles the scale at the same cost.
    const Index gap = Index{1} << scale;
    spent += 2 * gap;
    const Index valid = curve.rows() - 2 * spent;
    for (Index c = 0; c < n; ++c) {
      const auto tap = [&](Index k) { return curve.col(c).segment(spent + k * gap, valid); };
      auto out = blurred.col(c);
      out.segment(spent, valid) =
          (6 * tap(0) + 4 * (tap(-1) + tap(1)) + (tap(-2) + tap(2))) * (1 / 16.0);
      if (scale + 1 < finest) continue;
      velocity.col(c) =
          (out.segment(first + 1, count) - out.segment(first - 1, count)) * (kSegments / 2);
      moved.col(c) =
          (curve.col(c) - out).segment(first, count) * (kSegments / static_cast<double>(gap));
    }
    if (scale >= finest) {
      const Scalars per_speed = (dot(velocity, velocity) + kSlowest).inverse();
      const Scalars height = wedge(moved, velocity), slope = wedge(finer_velocity, velocity);
      moments[scale] = {
          binned(height.square() * per_speed), binned(height * height.abs() * per_speed),
          binned(slope.square() * per_speed), binned(slope * slope.abs() * per_speed)};
    }
    finer_velocity.swap(velocity);
    curve.swap(blurred);
  }
  return moments;
}

}  // namespace flexform::curves
