// The Karcher mean under the paper's matching (section 6.1).
#pragma once

#include "curves/statistics/members.hpp"

namespace flexform::curves {

Observation observe_by_match(const Chart& chart, Matcher& matcher, const PreparedCurve& curve);

// The matching is discontinuous, so the estimate with the least variance is kept.
Outcome descend(const Members& members, const PreparedCurve& start, const Options& options,
                const MeanOptions& settings);

}  // namespace flexform::curves
