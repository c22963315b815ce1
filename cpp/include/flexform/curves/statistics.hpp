// Geodesics, deformation transfer, tangent vectors and means (sections 3.1, 4.1 and 6).
//
// Every curve that is returned has Options::samples rows, and is closed if the metric's are. Except
// in geodesic(), curves are matched without local detail. Except under Method::paper,
// correspondence is continuous, so results change smoothly with the curves.
#pragma once

#include <optional>
#include <vector>

#include "flexform/curves/metric.hpp"

namespace flexform::curves {

// `steps` curves at equal times along eq. 19, from match(a, b).a to match(a, b).b.
std::vector<Matrix> geodesic(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
                             int steps = 7, const Execution& execution = {});

// The target's samples, deformed as `source` is into `deformed`, in the target's pose and units.
Matrix transfer(const Metric& metric, const PreparedCurve& source, const PreparedCurve& deformed,
                const PreparedCurve& target, const Execution& execution = {});

// One row for each curve: the tangent vector at `base` that leads to the curve as read at the
// base's samples. Its norm is the geodesic length; under Method::paper, nearly so.
Matrix log(const Metric& metric, const PreparedCurve& base,
           const std::vector<PreparedCurve>& curves, const Execution& execution = {});

// From each base (rows) to each curve (columns): the lengths whose squares a mean minimises.
Matrix geodesic_lengths(const Metric& metric, const std::vector<PreparedCurve>& bases,
                        const std::vector<PreparedCurve>& curves, const Execution& execution = {});

// Procrustes coordinates: each curve as read at the base's samples, centred, and turned to face the
// base's input. Its centroid size is one, unless Options::keep_size.
std::vector<Matrix> aligned_points(const Metric& metric, const PreparedCurve& base,
                                   const std::vector<PreparedCurve>& curves,
                                   const Execution& execution = {});

// The curve that each row leads to, in the pose and units of `base`.
std::vector<Matrix> exp(const Metric& metric, const PreparedCurve& base, MatrixView vectors,
                        const Execution& execution = {});

struct MeanOptions {
  std::vector<double> weights;         // none means equal weights
  std::optional<PreparedCurve> start;  // none means the medoid
  int max_iterations = 50;
  // Stop when two steps running lower the variance by less than this share.
  double tolerance = 1e-3;
};

struct Mean {
  // In the first curve's pose, and in its units unless Options::keep_size gives it its own size.
  PreparedCurve shape;
  double variance = 0;  // the weighted mean of the squared distances
  bool converged = false;
  int iterations = 0;
  Vector distances;                 // the geodesic length from the mean to each curve
  std::vector<Matrix> aligned;      // each curve at the mean's samples, in the mean's pose
  std::vector<Matrix> coordinates;  // what aligned_points gives at the mean
};

// The Karcher mean (eq. 36, 37), with the curves matched again at every step. The order of the
// curves changes only its pose.
Mean mean(const Metric& metric, const std::vector<PreparedCurve>& curves,
          const MeanOptions& options = {}, const Execution& execution = {});

}  // namespace flexform::curves
