#include "flexform/curves/prepared.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "curves/algorithm.hpp"
#include "curves/detail/texture.hpp"
#include "curves/freedom.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/prepare/sampling.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

using State = PreparedCurve::State;

// Far beyond any value of a curve of unit length.
constexpr double kLargestValue = 1e6;
constexpr double kLengthTolerance = 1e-4;

bool holds(MatrixView values, Index rows, Index columns) {
  return values.rows() == rows && values.cols() == columns &&
         (values.array().abs() < kLargestValue).all();
}

bool is_sound(const Placement& placement, Index z, Index n) {
  const Vector& offsets = placement.offsets;
  const bool rising = offsets.allFinite() && std::is_sorted(offsets.begin(), offsets.end());
  return holds(placement.axes, n, n) && placement.centre.size() == n &&
         placement.centre.allFinite() && std::isfinite(placement.start) &&
         std::isfinite(placement.length) && placement.length > 0 && rising &&
         (offsets.size() == 0 || offsets.size() == z);
}

bool is_sound(const Landmarks& landmarks, Index n, const Options& options) {
  const auto at = landmarks.at.array();
  return at.size() == 0 ||
         (algorithm_of(options).preparation().takes_landmarks && 2 * at.size() <= options.samples &&
          holds(landmarks.points, at.size(), n) && (at >= 0 && at <= segment_count(options)).all());
}

void check_state(const State& state, const Options& options) {
  const Index z = options.samples, n = state.samples.cols();
  const Index channels = algorithm_of(options).preparation().texture ? kTextureChannels : 0;
  const bool sound = n >= 2 && n <= kMostDimensions && holds(state.samples, z, n) &&
                     state.texture.rows() == z && state.texture.cols() == channels &&
                     (state.texture.array() > -128).all() &&
                     holds(state.midpoints, midpoint_count(options), n) &&
                     is_sound(state.placement, z, n) && is_sound(state.landmarks, n, options) &&
                     std::abs(polygon_length(state.samples, options.closed) - 1) < kLengthTolerance;
  if (!sound) throw std::invalid_argument("the prepared curve is damaged, or is another metric's");
}

}  // namespace

struct PreparedCurve::Contents {
  State state;
  Options options;
  SearchData search_data;
};

PreparedCurve::PreparedCurve(MatrixView points, const Options& options)
    : PreparedCurve(points, Matrix(), options) {}

PreparedCurve::PreparedCurve(MatrixView points, MatrixView landmarks, const Options& options)
    : PreparedCurve(sample_curve(points, landmarks, options), options) {}

PreparedCurve::PreparedCurve(State state, const Options& options) {
  validate(options);
  check_state(state, options);
  SearchData search_data = algorithm_of(options).search_data(state, options);
  contents_ =
      std::make_shared<Contents>(Contents{std::move(state), options, std::move(search_data)});
}

PreparedCurve PreparedCurve::from_samples(MatrixView points, Texture texture,
                                          const Options& options, const Vector& landmarks_at) {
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
  if (!(landmarks_at.array() >= 0 && landmarks_at.array() <= segment_count(options)).all()) {
    throw std::invalid_argument("the landmarks must be sample numbers");
  }
  state.landmarks = {
      landmarks_at,
      read_smoothly(state.samples, {landmarks_at.begin(), landmarks_at.end()}, options.closed)};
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
         own.mirror == other.mirror && turns_freely(own) == turns_freely(other) &&
         own.same_start == other.same_start && own.reverse == other.reverse;
}

}  // namespace flexform::curves
