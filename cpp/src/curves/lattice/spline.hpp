// A smooth copy of a curve, which can be read between its samples.
#pragma once

#include <algorithm>
#include <cmath>

#include "curves/prepare/resampling.hpp"
#include "curves/prepare/smoothing.hpp"
#include "lie/rotation.hpp"

namespace flexform::curves {

// The cubic B-spline on a curve's blurred samples, in units of its mean segment.
template <int N>
class Spline {
 public:
  void fit(const Matrix& samples, const Options& options) {
    const Ends ends = options.closed ? Ends::wrap : Ends::extend;
    const double segments = segment_count(options);
    const double variance = kBlur * kBlur * segments * segments - kOwnVariance;
    controls_ = pad(smooth(samples, std::sqrt(std::max(variance, 0.0)), ends), 2, ends) * segments;
    count_ = samples.rows();
    closed_ = options.closed;
  }

  void read(double at, lie::Point<N>& point, lie::Point<N>& tangent) const {
    const auto [sample, t] = locate(at, count_, closed_);
    const double s = 1 - t;
    const auto control = [&, from = sample + 1](Index k) {
      return Eigen::Map<const lie::Point<N>>(&controls_(from + k, 0), controls_.cols());
    };
    point = (s * s * s / 6) * control(0) + (2.0 / 3 + t * t * (t / 2 - 1)) * control(1) +
            (2.0 / 3 + s * s * (s / 2 - 1)) * control(2) + (t * t * t / 6) * control(3);
    tangent = (-s * s / 2) * control(0) + (t * (1.5 * t - 2)) * control(1) +
              (s * (2 - 1.5 * s)) * control(2) + (t * t / 2) * control(3);
  }

 private:
  static constexpr double kBlur = 0.01;  // as a share of the length
  // In squared samples: what the spline, and the smoothing of the samples, blur already.
  static constexpr double kOwnVariance = 1.0 / 3 + 1.0 / 4;

  Matrix controls_;
  Index count_ = 0;
  bool closed_ = false;
};

}  // namespace flexform::curves
