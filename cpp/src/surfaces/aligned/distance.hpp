// The inside of an AlignedModel, and the best pose of a pair.
#pragma once

#include "flexform/surfaces/aligned.hpp"
#include "surfaces/aligned/icp.hpp"

namespace flexform::surfaces {

struct AlignedModel::Data {
  explicit Data(const FineMesh& mesh) : frame(mesh.frame), samples(mesh) {}

  Frame frame;
  RigidSamples samples;
};

// The least energy of any pose, with a at `scale` times the size of b.
float least_energy(const RigidSamples& a, const RigidSamples& b, const LandmarkPairs& landmarks,
                   bool mirror, float scale = 1);

}  // namespace flexform::surfaces
