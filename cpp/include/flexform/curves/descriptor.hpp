// A short vector for each curve, to shortlist neighbours before the metric ranks them.
#pragma once

#include <vector>

#include "flexform/curves/metric.hpp"

namespace flexform::curves {

using Descriptors =
    Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

// One row a curve. Curves that are near under the metric tend to have rows that are near in
// Euclidean distance, and whatever the metric's options ignore leaves a row unchanged. The columns
// may change between releases. Throws ShapeError as Metric::check does.
Descriptors describe(const Metric& metric, const std::vector<PreparedCurve>& curves,
                     const Execution& execution = {});

}  // namespace flexform::curves
