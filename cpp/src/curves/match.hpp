// A Match, in the terms of the inputs, from a matching of their samples.
#pragma once

#include "curves/correspondence.hpp"
#include "flexform/curves/metric.hpp"

namespace flexform::curves {

// `path` and `points` are what Matcher::match and Matcher::points gave.
Match describe_match(const PreparedCurve& a, const PreparedCurve& b, const Correspondence& path,
                     const Correspondence& points, const Options& options);

}  // namespace flexform::curves
