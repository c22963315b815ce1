// The mean under continuous correspondence: the curve that is the average of the members as it sees
// them, and whose samples fall on them, on average, at even steps.
#pragma once

#include "curves/statistics/members.hpp"

namespace flexform::curves {

Observation observe_by_warp(const Chart& chart, Matcher& matcher, const PreparedCurve& curve);

Outcome find_fixed_point(const Members& members, const PreparedCurve& start, const Options& options,
                         const MeanOptions& settings);

}  // namespace flexform::curves
