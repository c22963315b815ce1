#include "curves/detail/texture.hpp"

#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

// Finer than this, a scanner shows more than the shape does.
constexpr int kFinestScale = 2, kCoarsestScale = 5;
constexpr double kLowestByte = -127;

}  // namespace

Texture measure_texture(const Vectors& dense, const Options& options) {
  const std::vector<ScaleMoments> scales =
      scale_moments(dense, options.closed, kFinestScale, kCoarsestScale);
  Matrix features = Matrix::Zero(scales.back().height.size(), kTextureChannels);
  for (Index c = 0; c < kTextureChannels; ++c) {
    const Feature& feature = kFeatures[c];
    const ScaleMoments& moments = scales[feature.scale];
    const auto averaged = [&](const Scalars& bins) -> Scalars {
      return smooth(bins, feature.window, options.closed ? Ends::wrap : Ends::reflect);
    };
    const auto balance = [&](const Scalars& signed_energy, const Scalars& energy) -> Scalars {
      return feature.weight * averaged(signed_energy) / (averaged(energy) + feature.floor);
    };
    if (feature.measure == Measure::roughness) {
      features.col(c) =
          kLowestByte + feature.weight * (1 + averaged(moments.height) / feature.floor).log();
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
