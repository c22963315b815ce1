// Farthest-point samples begin with a shape's extremities. A beam search pairs them, which does not
// rely on the order of the eigenvectors: between different bodies that order changes.
#pragma once

#include <vector>

#include "surfaces/matching/zoom_out.hpp"

namespace flexform::surfaces {

// The first samples of b, among which the images are looked for.
constexpr int kCandidates = 24;

// Ways to pair the first samples of a, its extremities, with coarse samples of b, so that their
// geodesic distances agree. Best first, and no two alike.
std::vector<Anchors> extremity_pairings(const FloatView& geodesics_a, const FloatView& geodesics_b);

}  // namespace flexform::surfaces
