// What is the same in every pose of a body: its lowest modes, and its geodesic distances.
#pragma once

#include "surfaces/dense.hpp"
#include "surfaces/matching/sample_graph.hpp"

namespace flexform::surfaces {

constexpr int kMatchModes = 21;  // with the constant
constexpr int kTurningModes = 8;

// Each matrix has a row for each coarse sample.
struct ModalModel {
  explicit ModalModel(const SampledSurface& surface);

  Index size() const { return modes.rows(); }

  Vector eigenvalues;
  FloatMatrix modes;
  FloatMatrix weighted_modes;  // each row times the area that its sample stands for
  Matrix gram;                 // weighted_modes' x modes
  FloatMatrix geodesics;       // to the other coarse samples, as shares of their mean
  // df ^ dg for each pair of the first modes, over the area around the sample. It changes sign when
  // the surface is turned over, which tells front from back and left from right.
  FloatMatrix turnings;
};

}  // namespace flexform::surfaces
