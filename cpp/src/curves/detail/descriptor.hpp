// The descriptor under any weights, for fitting them.
#pragma once

#include "curves/detail/weights.hpp"
#include "flexform/curves/descriptor.hpp"

namespace flexform::curves {

Descriptors describe(const Metric& metric, const std::vector<PreparedCurve>& curves,
                     const DescriptorWeights& weights, const Execution& execution);

}  // namespace flexform::curves
