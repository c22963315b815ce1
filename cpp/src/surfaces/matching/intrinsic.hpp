// The map that best keeps lengths along the surface, whatever the pose.
#pragma once

#include "surfaces/matching/zoom_out.hpp"

namespace flexform::surfaces {

// The best map, whose images are points of b.
PointMap match_samples(const MatchModel::Data& a, const MatchModel::Data& b);

}  // namespace flexform::surfaces
