#include "curves/detail/texture.hpp"

#include "curves/prepare/polyline.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kBins = 100, kBinWidth = 8, kScales = 5;
constexpr double kSegments = kBins * kBinWidth;
constexpr double kShortestSmoothed = 1e-3;
constexpr Index kMargin = 72;  // what the blurs of all scales and the bins use up at each end

// What is averaged along the curve. The height is how far blurring at one scale moves the curve
// sideways, and the slope is how far it turns it. A signed square keeps the sign.
enum Moment {
  height_1,
  height_4,
  signed_height_4,
  slope_1,
  signed_slope_1,
  slope_2,
  signed_slope_2,
  kWideMoments,  // those before are averaged over 4% of the curve, and those after over 1%
  height_2 = kWideMoments,
  height_3,
  kMoments
};

// A triangular average around every kBinWidth-th value. `values` has that many more at each end.
void bin(const Scalars& values, Eigen::Ref<Scalars> bins) {
  using Weights = Eigen::Array<double, 2 * kBinWidth, 1>;
  const Weights triangle =
      (kBinWidth - Weights::LinSpaced(-kBinWidth, kBinWidth - 1).abs()) / (kBinWidth * kBinWidth);
  for (Index b = 0; b < bins.size(); ++b) {
    bins[b] = (triangle * values.segment<2 * kBinWidth>(b * kBinWidth)).sum();
  }
}

Vectors average_moments(const Vectors& grid, bool closed) {
  const Index count = grid.rows() + 2 * kBinWidth, first = kMargin - kBinWidth, n = grid.cols();
  Vectors curve = pad(grid, kMargin, closed ? Ends::wrap : Ends::extend), blurred = curve;
  Vectors velocity(count, n), finer_velocity(count, n), moved(count, n);
  Vectors bins(kBins, kMoments);
  Index spent = 0;
  for (int scale = 0; scale < kScales; ++scale) {
    // A binomial blur with gaps: each doubles the scale at the same cost.
    const Index gap = Index{1} << scale;
    spent += 2 * gap;
    const Index valid = curve.rows() - 2 * spent;
    for (Index c = 0; c < n; ++c) {
      const auto tap = [&](Index k) { return curve.col(c).segment(spent + k * gap, valid); };
      auto out = blurred.col(c);
      out.segment(spent, valid) =
          (6 * tap(0) + 4 * (tap(-1) + tap(1)) + (tap(-2) + tap(2))) * (1 / 16.0);
      velocity.col(c) =
          (out.segment(first + 1, count) - out.segment(first - 1, count)) * (kSegments / 2);
      moved.col(c) =
          (curve.col(c) - out).segment(first, count) * (kSegments / static_cast<double>(gap));
    }
    if (scale > 0) {
      const Scalars per_speed =
          (dot(velocity, velocity) + 0.01).inverse();  // squared; finite at cusps
      const Scalars height = wedge(moved, velocity);
      constexpr Moment kHeights[] = {height_1, height_2, height_3, height_4};
      bin(height.square() * per_speed, bins.col(kHeights[scale - 1]));
      if (scale == 4) bin(height * height.abs() * per_speed, bins.col(signed_height_4));
      if (scale <= 2) {
        const Scalars slope = wedge(finer_velocity, velocity);
        bin(slope.square() * per_speed, bins.col(scale == 1 ? slope_1 : slope_2));
        bin(slope * slope.abs() * per_speed,
            bins.col(scale == 1 ? signed_slope_1 : signed_slope_2));
      }
    }
    finer_velocity.swap(velocity);
    curve.swap(blurred);
  }

  const Ends ends = closed ? Ends::wrap : Ends::reflect;
  bins << smooth(bins.leftCols(kWideMoments), 4, ends),
      smooth(bins.rightCols(kMoments - kWideMoments), 0.9, ends);
  return bins;
}

}  // namespace

Index texture_segments(bool closed) { return kBinWidth * (kBins - !closed); }

Texture measure_texture(const Vectors& dense, const Options& options) {
  const bool closed = options.closed;
  const Index segments = texture_segments(closed);
  const bool on_grid = dense.rows() == segments + !closed;
  const Vectors grid = on_grid ? dense : Vectors(read_evenly(dense.matrix(), segments, closed));
  // Noise can make a curve several times longer, so lengths are shares of its smoothed length.
  const Vectors smoothed =
      smooth(grid, kBinWidth / 2.0, closed ? Ends::wrap : Ends::extend, kBinWidth);
  const double length = std::max(polygon_length(smoothed.matrix(), closed), kShortestSmoothed);
  const Vectors bins = average_moments(grid * (1 / length), closed);
  // Below each floor lies what pixels and rounding leave on a smooth curve.
  const auto roughness = [&](Moment energy, double floor) -> Scalars {
    return (1 + bins.col(energy) / floor).log();
  };
  const auto balance = [&](Moment signed_energy, Moment energy, double floor) -> Scalars {
    return bins.col(signed_energy) / (bins.col(energy) + floor);
  };
  Matrix features(bins.rows(), kTextureChannels);
  features << roughness(height_1, 1e-4), roughness(height_2, 1e-4), roughness(height_3, 4e-4),
      roughness(height_4, 1e-4), balance(signed_height_4, height_4, 1e-3),
      balance(signed_slope_1, slope_1, 2e-3), balance(signed_slope_2, slope_2, 2e-3);
  for (Index c = 0; c < kTextureChannels; ++c) {
    const auto [weight, parity] = kTextureFeatures[c];
    // Roughness starts at the bottom of a byte's range. The rest need a left and a right.
    if (parity == Parity::even) {
      features.col(c) = weight * features.col(c).array() - 127;
    } else {
      features.col(c) *= dense.cols() == 2 ? weight : 0;
    }
  }
  return to_texture(read_evenly(features, options.samples - !closed, closed));
}

Matrix read_texture(const PreparedCurve& curve, const std::vector<double>& at, bool reversed,
                    bool mirrored) {
  Matrix values = read_rows(curve.state().texture.cast<double>(), at, curve.options().closed);
  for (Index c = 0; c < values.cols(); ++c) {
    if (changes_sign(kTextureFeatures[c].parity, curve.dimension(), reversed, mirrored)) {
      values.col(c) *= -1;
    }
  }
  return values;
}

Texture to_texture(const Matrix& values) {
  return values.unaryExpr([](double value) { return to_byte(value); });
}

}  // namespace flexform::curves
