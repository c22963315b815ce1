// The map for bodies in different poses, which keeps lengths along the surface.
//
// Many rough maps come from the modes and from rigid poses. Each is a start for bending one surface
// onto the other, and the worst drop out round by round. Both surfaces take a turn as the one
// that bends: a hand that is fused to a hip cannot leave it, but a free hand can go there.
#pragma once

#include <vector>

#include "surfaces/matching/warp.hpp"

namespace flexform::surfaces {

Warp bend(const Model& a, const Model& b, const LandmarkPairs& landmarks,
          const std::vector<Pose>& poses, bool mirror);

}  // namespace flexform::surfaces
