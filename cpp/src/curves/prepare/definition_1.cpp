#include "curves/prepare/definition_1.hpp"

#include "curves/algorithm.hpp"
#include "curves/detail/scales.hpp"
#include "curves/detail/texture.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/sampling.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

// The same sums as today's, at other scales.
Texture texture_1(const Vectors& dense, const Options& options) {
  const bool closed = options.closed;
  const std::vector<ScaleMoments> at = scale_moments(dense, closed, 1, 4);
  const auto averaged = [&](const Scalars& bins, double window) -> Scalars {
    return smooth(bins, window, closed ? Ends::wrap : Ends::reflect);
  };
  const auto roughness = [&](int scale, double window, double floor) -> Scalars {
    return (1 + averaged(at[scale].height, window) / floor).log();
  };
  const auto balance = [&](const Scalars& signed_energy, const Scalars& energy,
                           double floor) -> Scalars {
    return averaged(signed_energy, 4) / (averaged(energy, 4) + floor);
  };
  const double sided = dense.cols() == 2 ? 1 : 0;
  Matrix features(at[1].height.size(), 7);
  features << 16 * roughness(1, 4, 1e-4) - 127, 25 * roughness(2, 0.9, 1e-4) - 127,
      38 * roughness(3, 0.9, 4e-4) - 127, 10 * roughness(4, 4, 1e-4) - 127,
      50 * sided * balance(at[4].signed_height, at[4].height, 1e-3),
      110 * sided * balance(at[1].signed_slope, at[1].slope, 2e-3),
      125 * sided * balance(at[2].signed_slope, at[2].slope, 2e-3);
  return to_texture(read_evenly(features, segment_count(options), closed));
}

}  // namespace

PreparedCurve::State state_under_definition_1(MatrixView points, const Options& options) {
  const Polyline curve(points, options.closed);
  const CanonicalSamples dense = canonical_samples(curve, dense_count(options), options);
  PreparedCurve::State state = thin_out(curve, dense, options);
  if (algorithm_of(options).preparation().texture) state.texture = texture_1(dense.points, options);
  return state;
}

}  // namespace flexform::curves
