#include "curves/prepare/sampling.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "curves/algorithm.hpp"
#include "curves/detail/texture.hpp"
#include "curves/prepare/positions.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/respacing.hpp"
#include "curves/prepare/smoothing.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

using State = PreparedCurve::State;

// Copies of a curve then have equal samples, so that ties between paths break the same way.
constexpr double kRounding = 1 << 30;
// These three are shares of the length.
constexpr double kRespacingBlur = 0.005;  // the same for any number of samples
constexpr double kShortestSampledLength = 1e-6;
constexpr double kFarthestLandmark = 0.03;

// Dense segments for each of the samples': an even number, so that midpoints are among the points.
Index density(const Options& options) {
  const Index segments = segment_count(options);
  return 2 * std::max<Index>(2, (texture_segments(options.closed) / 2 + segments - 1) / segments);
}

template <class Values>
void round_off(Values& values) {
  values = (values.array() * kRounding).rint() / kRounding + 0.0;  // adding zero turns -0 into 0
}

Landmarks place_landmarks(MatrixView given, const Polyline& curve, const Placement& placement,
                          const Options& options) {
  const auto refuse = [](const std::string& cause) { throw std::invalid_argument(cause); };
  const Index count = given.rows();
  if (!algorithm_of(options).preparation().takes_landmarks) {
    refuse("it has landmarks, which the paper's method cannot honour");
  }
  if (given.cols() != placement.axes.cols() || !given.allFinite()) {
    refuse("its landmarks must be finite, with as many coordinates as its points");
  }
  if (2 * count > options.samples) {
    refuse("its " + std::to_string(count) + " landmarks need at least twice as many samples");
  }
  Landmarks landmarks{
      Vector(count),
      (given.rowwise() - placement.centre.transpose()).lazyProduct(placement.axes.transpose()) /
          placement.length};
  for (Index k = 0; k < count; ++k) {
    const auto [position, gap] = curve.nearest(given.row(k).transpose());
    if (!(gap <= kFarthestLandmark)) {
      refuse("landmark " + std::to_string(k) + " is off the curve, by over 3% of its length");
    }
    landmarks.at[k] = sample_at(placement, position, options);
    for (Index earlier = 0; earlier < k; ++earlier) {
      if (std::abs(landmarks.at[earlier] - landmarks.at[k]) > kSameLandmark) continue;
      refuse("landmarks " + std::to_string(earlier) + " and " + std::to_string(k) +
             " are at one place on the curve");
    }
  }
  return landmarks;
}

}  // namespace

Index dense_count(const Options& options) {
  return density(options) * segment_count(options) + !options.closed;
}

Index midpoint_count(const Options& options) {
  return algorithm_of(options).preparation().midpoints ? segment_count(options) : 0;
}

void normalise(State& state, bool closed) {
  const double length = polygon_length(state.samples, closed);
  const Matrix centre = state.samples.colwise().mean();
  for (Matrix* points : {&state.samples, &state.midpoints}) {
    *points = (points->rowwise() - centre.row(0)) / length;
  }
  Placement& placement = state.placement;
  placement.centre += placement.length * centre.lazyProduct(placement.axes).transpose();
  placement.length *= length;
}

State thin_out(const Polyline& curve, const CanonicalSamples& dense, const Options& options) {
  const Index stride = density(options);
  const double sigma = algorithm_of(options).preparation().smoothing * static_cast<double>(stride);
  State state;
  state.samples = smooth(dense.points, sigma, options.closed ? Ends::wrap : Ends::extend, stride);
  if (polygon_length(state.samples, options.closed) < kShortestSampledLength) {
    throw std::invalid_argument(
        "the curve doubles back so often that its samples coincide; use more samples");
  }
  state.midpoints =
      dense.points(Eigen::seqN(stride / 2, midpoint_count(options), stride), Eigen::indexing::all);
  state.texture.resize(options.samples, 0);
  state.placement = {curve.centre(), curve.length(), dense.axes, dense.start, dense.reversed};
  if (dense.offsets.size() > 0) {
    state.placement.offsets = dense.offsets(Eigen::seqN(0, options.samples, stride));
  }
  normalise(state, options.closed);
  round_off(state.samples);
  round_off(state.midpoints);
  return state;
}

State sample_curve(MatrixView points, MatrixView landmarks, const Options& options) {
  validate(options);
  const Preparation preparation = algorithm_of(options).preparation();
  const Polyline curve(points, options.closed);
  CanonicalSamples dense = canonical_samples(curve, dense_count(options), options);
  if (preparation.smoothing > 0) {
    dense =
        respace(curve, dense, kRespacingBlur * static_cast<double>(dense.points.rows()), options);
  }
  State state = thin_out(curve, dense, options);
  if (preparation.texture) state.texture = measure_texture(dense.points, options);
  if (landmarks.rows() > 0) {
    state.landmarks = place_landmarks(landmarks, curve, state.placement, options);
    round_off(state.landmarks.at);
  }
  return state;
}

}  // namespace flexform::curves
