// ZoomOut (Melzi et al., 2019) turns a rough map into a fine one: fit a linear map between the
// first modes of the two surfaces, read a point map from it, and repeat with more modes. Many
// starts run on a few samples, and the best go on with more.
#pragma once

#include <optional>
#include <vector>

#include "surfaces/matching/model.hpp"

namespace flexform::surfaces {

struct PointMap {
  std::vector<int> images;  // for the fine samples of a
  FloatMatrix functional;   // b.modes[image] is near a.modes x functional
  bool mirrored = false;
  double distortion = 0;
  // If the surfaces are congruent: what takes the points of a onto those of b.
  std::optional<Eigen::Matrix3d> rotation;
};

// A few different maps, best first, whose images are places among the fine samples of b.
std::vector<PointMap> zoom_out(const MatchModel::Data& a, const MatchModel::Data& b);

}  // namespace flexform::surfaces
