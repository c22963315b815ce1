// Points that the user knows to correspond.
#pragma once

#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

constexpr Index kMaxLandmarks = 2000;

// Each is in the frame of its surface. Both lists may be empty.
struct LandmarkPairs {
  LandmarkPairs swapped() const { return {b, a}; }

  Points a, b;
};

// Throws std::invalid_argument unless they are finite points in space, near the surface.
void require_landmarks(const MatrixView& landmarks, const Frame& frame);

// None unless both surfaces have landmarks. Throws std::invalid_argument if their numbers differ.
LandmarkPairs pair_landmarks(const Matrix& a, const Frame& frame_a, const Matrix& b,
                             const Frame& frame_b);

}  // namespace flexform::surfaces
