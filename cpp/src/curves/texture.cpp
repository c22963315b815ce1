#include "curves/texture.hpp"

#include "curves/matcher.hpp"
#include "curves/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kBins = 100, kBinWidth = 8, kScales = 5;
constexpr Index kMargin = 64;  // what the blurs of all scales use up at each end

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

Matrix bin_moments(const Matrix& grid, bool closed) {
  const Index count = grid.rows();
  Track curve = pad(grid, kMargin, closed ? Ends::wrap : Ends::extend), blurred = curve;
  const auto inside = [&](const Track& track, Index shift) {
    return track.middleRows(kMargin + shift, count);
  };
  const auto velocity = [&](const Track& track) -> Track {
    return (inside(track, 1) - inside(track, -1)) * (kBins * kBinWidth / 2.0);
  };
  Matrix moments(count, kMoments);
  Track before;
  Index spent = 0;
  for (int scale = 0; scale < kScales; ++scale) {
    // A binomial blur with gaps: each doubles the scale at the same cost.
    const Index gap = Index{1} << scale;
    spent += 2 * gap;
    const Index valid = curve.rows() - 2 * spent;
    const auto tap = [&](Index k) { return curve.middleRows(spent + k * gap, valid); };
    blurred.middleRows(spent, valid) =
        (6 * tap(0) + 4 * (tap(-1) + tap(1)) + (tap(-2) + tap(2))) * (1 / 16.0);
    Track after = velocity(blurred);
    if (scale > 0) {
      const Signal per_speed =
          (dot(after, after) + 0.01).inverse();  // squared, and finite at cusps
      const Signal height = wedge(inside(curve, 0) - inside(blurred, 0), after) *
                            (kBins * kBinWidth / static_cast<double>(gap));
      constexpr Moment kHeights[] = {height_1, height_2, height_3, height_4};
      moments.col(kHeights[scale - 1]) = height.square() * per_speed;
      if (scale == 4) moments.col(signed_height_4) = height * height.abs() * per_speed;
      if (scale <= 2) {
        const Signal slope = wedge(before, after);
        moments.col(scale == 1 ? slope_1 : slope_2) = slope.square() * per_speed;
        moments.col(scale == 1 ? signed_slope_1 : signed_slope_2) = slope * slope.abs() * per_speed;
      }
    }
    before.swap(after);
    curve.swap(blurred);
  }

  const Ends ends = closed ? Ends::wrap : Ends::reflect;
  Matrix bins = smooth(moments, kBinWidth, ends, kBinWidth);
  bins.leftCols(kWideMoments) = smooth(bins.leftCols(kWideMoments), 3.9, ends);
  return bins;
}

}  // namespace

Index texture_segments(bool closed) { return kBinWidth * (kBins - !closed); }

Texture measure_texture(const Matrix& dense, const Options& options) {
  const bool closed = options.closed;
  const Matrix bins = bin_moments(read_evenly(dense, texture_segments(closed), closed), closed);
  // Below each floor lies what pixels and rounding leave on a smooth curve.
  const auto roughness = [&](Moment energy, double floor) -> Signal {
    return (1 + bins.col(energy).array() / floor).log();
  };
  const auto balance = [&](Moment signed_energy, Moment energy, double floor) -> Signal {
    return bins.col(signed_energy).array() / (bins.col(energy).array() + floor);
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
    if (changes_sign(kTextureFeatures[c].parity, curve.dimension(), reversed, mirrored))
      values.col(c) *= -1;
  }
  return values;
}

Texture to_texture(const Matrix& values) { return values.unaryExpr(&to_byte); }

}  // namespace flexform::curves
