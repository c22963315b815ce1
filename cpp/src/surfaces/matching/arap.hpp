// Bends one surface onto another, as rigidly as possible (Sorkine and Alexa, 2007). Each sample has
// a rotation, which is kept close to its neighbours' (Levi and Gotsman, 2015), and closest points
// draw the samples on, both ways at once.
#pragma once

#include <vector>

#include "surfaces/aligned/icp.hpp"
#include "surfaces/matching/sample_graph.hpp"
#include "surfaces/spectral/cholesky.hpp"

namespace flexform::surfaces {

struct BentGraph {
  std::vector<Vector3> positions;
  std::vector<Eigen::Matrix3f> rotations;  // reflections, if it is mirrored
  bool mirrored = false;
  float scale = 1;  // fused parts have lost area, so equal areas need not be equal sizes
  float energy = 0;
};

// Where a point of the mesh goes. Its rest position is in the units of the samples.
Vector3 carry(const SampleGraph& rest, const BentGraph& bent, int point, const Vector3& position);

// The fine samples of a surface, as its bent coarse samples carry them.
BentGraph upsample(const SampledSurface& surface, const BentGraph& coarse);

struct Material {
  float attraction;  // of the other surface, beside an edge's stiffness of 1
  float stiffness;   // against bending
  // An edge that is off by more than this many spacings pulls no harder, so that strain gathers in
  // the joints.
  float yield;
};

// One set of samples, and how hard the other surface draws them. Threads may share it.
class Arap {
 public:
  // The landmarks are in the units of the samples. The graphs must outlive it.
  Arap(const SampleGraph& source, const SampleGraph& target, const LandmarkPairs& landmarks,
       const Material& material);

  BentGraph from_pose(const Pose& pose) const;
  // `images` has a sample of the target for each of the source.
  BentGraph from_map(const std::vector<int>& images, bool mirrored) const;
  // Keeps the middle of the surface where it is, and lays the rest down again from there outwards.
  // A limb then follows the limb that it starts on, wherever it had come to rest.
  void regrow(BentGraph& bent) const;
  // Also sets the energy.
  void fit(BentGraph& bent, int steps) const;

 private:
  struct Goals;
  struct Pin {
    int node;
    Vector3 offset, goal;  // of the landmark, from the node and on the target
  };

  static std::vector<Pin> pins_of(const SampleGraph& source, const LandmarkPairs& landmarks);
  GraphMatrix system() const;
  Goals closest_goals(const BentGraph& bent, OrientedTree& tree, float depth) const;
  void straighten(BentGraph& bent, float depth) const;
  Eigen::Matrix3f moments(const BentGraph& bent, int node, const Vector3& normal) const;
  void turn(BentGraph& bent, const Goals& goals) const;
  void place(BentGraph& bent, const Goals& goals) const;
  void rescale(BentGraph& bent) const;
  float energy(const BentGraph& bent, const Goals& goals) const;

  const SampleGraph &source_, &target_;
  const Material material_;
  const std::vector<Pin> pins_;
  const Cholesky factor_;
};

}  // namespace flexform::surfaces
