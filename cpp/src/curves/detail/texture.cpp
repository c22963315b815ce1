#include "curves/detail/texture.hpp"

#include <algorithm>
#include <cmath>

#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

constexpr int kFinestScale = 1, kCoarsestScale = 5;
constexpr double kLowestByte = -127;

// Noise is everywhere along a curve and strongest at the finest scale, and teeth are neither. It
// leaves this share of that energy at the next scale, and an eighth as much at each one after.
constexpr double kNoiseAtNextScale = 0.25, kNoiseWindow = 4;

double finest_noise(const Scalars& energy, Ends ends) {
  Scalars averaged = smooth(energy, kNoiseWindow, ends);
  std::sort(averaged.begin(), averaged.end());
  return averaged.segment(averaged.size() / 2 - 1, 2).mean();
}

}  // namespace

Texture measure_texture(const Vectors& dense, const Options& options) {
  const std::vector<ScaleMoments> scales =
      scale_moments(dense, options.closed, kFinestScale, kCoarsestScale);
  const Ends ends = options.closed ? Ends::wrap : Ends::reflect;
  const double noise = finest_noise(scales[kFinestScale].height, ends);
  Matrix features = Matrix::Zero(scales.back().height.size(), kTextureChannels);
  for (Index c = 0; c < kTextureChannels; ++c) {
    const Feature& feature = kFeatures[c];
    const ScaleMoments& moments = scales[feature.scale];
    const auto averaged = [&](const Scalars& bins) -> Scalars {
      return smooth(bins, feature.window, ends);
    };
    const auto balance = [&](const Scalars& signed_energy, const Scalars& energy) -> Scalars {
      return feature.weight * averaged(signed_energy) / (averaged(energy) + feature.floor);
    };
    if (feature.measure == Measure::roughness) {
      const double of_noise =
          std::ldexp(kNoiseAtNextScale * noise, 3 * (kFinestScale + 1 - feature.scale));
      const Scalars energy = (averaged(moments.height) - of_noise).max(0.0);
      features.col(c) = kLowestByte + feature.weight * (1 + energy / feature.floor).log();
    } else if (dense.cols() == 2) {  // the others need a left and a right
      features.col(c) = feature.measure == Measure::side
                            ? balance(moments.signed_height, moments.height)
                            : balance(moments.signed_slope, moments.slope);
    }
  }
  return to_texture(read_evenly(features, segment_count(options), options.closed));
}

Matrix read_texture(const PreparedCurve& curve, const std::vector<double>& at, bool reversed,
                    bool mirrored) {
  Matrix values = read_rows(curve.state().texture.cast<double>(), at, curve.options().closed);
  for (Index c = 0; c < values.cols(); ++c) {
    if (changes_sign(kFeatures[c].parity(), curve.dimension(), reversed, mirrored)) {
      values.col(c) *= -1;
    }
  }
  return values;
}

Texture to_texture(const Matrix& values) {
  return values.unaryExpr([](double value) { return to_byte(value); });
}

}  // namespace flexform::curves
