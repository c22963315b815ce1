// One surface of a pair, deformed to lie on the other. Every kind of map ends as one.
#pragma once

#include <vector>

#include "surfaces/matching/model.hpp"

namespace flexform::surfaces {

struct Warp {
  Points moved;           // the points of the source's mesh, in the frame of the target
  bool reversed = false;  // b is the source
  bool mirrored = false;
  double misfit = 0;  // each kind of warp has its own measure
  // How many times the energy of this one the best quite different warp has.
  double lead = kInfinity;
};

// Adds the smoothest correction that takes each landmark exactly to its like.
void pin_landmarks(const Model& a, const Model& b, const LandmarkPairs& landmarks, Warp& warp);

// For each point of the mesh of a, its place on the mesh of b.
std::vector<Place> places_of(const Model& a, const Model& b, const Warp& warp);

}  // namespace flexform::surfaces
