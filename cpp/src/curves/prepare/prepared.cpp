#include "flexform/curves/prepared.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "curves/algorithm.hpp"
#include "curves/detail/texture.hpp"
#include "curves/prepare/canonical.hpp"
#include "curves/prepare/polyline.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

using State = PreparedCurve::State;

// Copies of a curve then have equal samples, so that ties between paths break the same way.
constexpr double kRounding = 1 << 30;

// The curve is first read densely, to smooth it and to measure its texture. This many dense
// segments make one of the samples': an even number, so that midpoints are among the points.
Index density(const Options& options) {
  const Index segments = segment_count(options);
  return 2 * std::max<Index>(2, (texture_segments(options.closed) / 2 + segments - 1) / segments);
}

Index dense_count(const Options& options) {
  return density(options) * segment_count(options) + !options.closed;
}

Index texture_channels(const Options& options) {
  return algorithm_of(options).preparation().texture ? kTextureChannels : 0;
}

Index midpoint_count(const Options& options) {
  return algorithm_of(options).preparation().midpoints ? segment_count(options) : 0;
}

Matrix every_row(const Vectors& points, Index first, Index stride, Index count) {
  return points(Eigen::seqN(first, count, stride), Eigen::indexing::all);
}

// Centres the samples and gives them unit length, without moving them on the input.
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

State resample(MatrixView points, const Options& options) {
  validate(options);
  const Polyline curve(points, options.closed);
  const CanonicalSamples dense = canonical_samples(curve, dense_count(options), options);
  const Index stride = density(options);

  State state;
  const double sigma = algorithm_of(options).preparation().smoothing * stride;
  state.samples = smooth(dense.points, sigma, options.closed ? Ends::wrap : Ends::extend, stride);
  if (polygon_length(state.samples, options.closed) < 1e-6) {
    throw std::invalid_argument(
        "the curve doubles back so often that its samples coincide; "
        "use more samples");
  }
  state.midpoints = every_row(dense.points, stride / 2, stride, midpoint_count(options));
  state.texture = texture_channels(options) > 0 ? measure_texture(dense.points, options)
                                                : Texture(options.samples, 0);
  state.placement = {curve.centre(), curve.length(), dense.axes, dense.start, dense.reversed};
  normalise(state, options.closed);
  for (Matrix* values : {&state.samples, &state.midpoints}) {
    // Adding zero turns -0 into 0.
    *values = (values->array() * kRounding).rint() / kRounding + 0.0;
  }
  return state;
}

void check_state(const State& state, const Options& options) {
  const Index z = options.samples, n = state.samples.cols();
  const Placement& placement = state.placement;
  const auto holds = [](const Matrix& values, Index rows, Index columns) {
    return values.rows() == rows && values.cols() == columns && (values.array().abs() < 1e6).all();
  };
  const bool sound =
      n >= 2 && n <= kMostDimensions && holds(state.samples, z, n) && state.texture.rows() == z &&
      state.texture.cols() == texture_channels(options) && (state.texture.array() > -128).all() &&
      holds(state.midpoints, midpoint_count(options), n) && holds(placement.axes, n, n) &&
      placement.centre.size() == n && placement.centre.allFinite() &&
      std::isfinite(placement.start) && std::isfinite(placement.length) && placement.length > 0 &&
      std::abs(polygon_length(state.samples, options.closed) - 1) < 1e-4;
  if (!sound) throw std::invalid_argument("the prepared curve is damaged, or is another metric's");
}

}  // namespace

struct PreparedCurve::Contents {
  State state;
  Options options;
  SearchData search_data;
};

PreparedCurve::PreparedCurve(MatrixView points, const Options& options)
    : PreparedCurve(resample(points, options), options) {}

PreparedCurve::PreparedCurve(State state, const Options& options) {
  validate(options);
  check_state(state, options);
  SearchData search_data = algorithm_of(options).search_data(state, options);
  contents_ =
      std::make_shared<Contents>(Contents{std::move(state), options, std::move(search_data)});
}

PreparedCurve PreparedCurve::from_samples(MatrixView points, Texture texture,
                                          const Options& options) {
  validate(options);
  check_points(points, options.closed);
  if (points.rows() != options.samples) {
    throw std::invalid_argument("there must be one point for each of the metric's samples");
  }
  const Index n = points.cols();
  State state{points,
              std::move(texture),
              Matrix(midpoint_count(options), n),
              {Vector::Zero(n), 1, Matrix::Identity(n, n), 0, false}};
  for (Index i = 0; i < state.midpoints.rows(); ++i) {
    state.midpoints.row(i) = (points.row(i) + points.row((i + 1) % points.rows())) / 2;
  }
  normalise(state, options.closed);
  return {std::move(state), options};
}

const State& PreparedCurve::state() const { return contents_->state; }

const Options& PreparedCurve::options() const { return contents_->options; }

const SearchData& PreparedCurve::search_data() const { return contents_->search_data; }

Matrix PreparedCurve::place(MatrixView canonical) const {
  const Placement& to = placement();
  return (to.length * canonical.lazyProduct(to.axes)).rowwise() + to.centre.transpose();
}

bool PreparedCurve::suits(const Options& other) const {
  const Options& own = options();
  return own.closed == other.closed && own.samples == other.samples && own.method == other.method &&
         own.mirror == other.mirror && own.rotate == other.rotate && own.reverse == other.reverse;
}

}  // namespace flexform::curves
