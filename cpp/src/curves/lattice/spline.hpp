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
    const Vectors controls =
        pad(smooth(samples, std::sqrt(std::max(variance, 0.0)), ends), 2, ends) * segments;
    count_ = samples.rows();
    closed_ = options.closed;
    const Index n = samples.cols();
    powers_.resize(4 * count_, n);
    for (Index k = 0; k < count_; ++k) {
      for (Index c = 0; c < n; ++c) {
        const double* p = &controls(k + 1, c);
        powers_(4 * k, c) = (p[0] + 4 * p[1] + p[2]) * (1.0 / 6);
        powers_(4 * k + 1, c) = (p[2] - p[0]) * 0.5;
        powers_(4 * k + 2, c) = (p[0] + p[2]) * 0.5 - p[1];
        powers_(4 * k + 3, c) = (p[3] - p[0]) * (1.0 / 6) + (p[1] - p[2]) * 0.5;
      }
    }
  }

  void read(double at, lie::Point<N>& point, lie::Point<N>& tangent) const {
    const auto [sample, t] = locate(at, count_, closed_);
    const int n = fixed_or<N>(powers_.cols());
    const auto power = [&, first = powers_.data() + 4 * sample * n](int k) {
      return Eigen::Map<const lie::Point<N>>(first + k * n, n);
    };
    point = power(0) + t * (power(1) + t * (power(2) + t * power(3)));
    tangent = power(1) + t * (2 * power(2) + (3 * t) * power(3));
  }

 private:
  static constexpr double kBlur = 0.01;  // as a share of the length
  // In squared samples: what the spline, and the smoothing of the samples, blur already.
  static constexpr double kOwnVariance = 1.0 / 3 + 1.0 / 4;

  Matrix powers_;  // for each sample, the cubic's four coefficients from there on
  Index count_ = 0;
  bool closed_ = false;
};

}  // namespace flexform::curves
