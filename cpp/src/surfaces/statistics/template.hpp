// Where a mean starts: the most central specimen, and how every other is turned from it.
#pragma once

#include <vector>

#include "flexform/surfaces/mean.hpp"
#include "surfaces/matching/model.hpp"

namespace flexform::surfaces {

struct Orientations {
  std::size_t medoid = 0;
  // For each specimen: takes directions on the medoid to its own, in the users' frames.
  std::vector<Eigen::Matrix3d> rotations;
};

// Two unlike specimens may fit best the wrong way round. Near ones do not, so rotations are passed
// along the shortest tree of the aligned distances.
Orientations orient_collection(const std::vector<MatchModel>& specimens,
                               const std::vector<double>& weights, bool mirror);

// The mesh of a specimen, with small triangles and at most kMaxMeanVertices points. A point cloud
// has no triangles.
Mesh template_of(const Model& specimen);

}  // namespace flexform::surfaces
