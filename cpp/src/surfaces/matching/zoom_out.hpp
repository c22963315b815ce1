// ZoomOut (Melzi et al., 2019) turns a rough map into a better one: fit a functional map, which is
// a linear map between the first modes of the two surfaces; read a point map from it; and repeat
// with more modes.
#pragma once

#include <vector>

#include "surfaces/matching/modal_model.hpp"

namespace flexform::surfaces {

struct SampleMap {
  std::vector<int> images;  // a coarse sample of b for each coarse sample of a
  bool mirrored = false;
  double distortion = 0;  // the mean change of geodesic distances
};

// Coarse samples that are known to correspond.
struct Anchors {
  std::vector<int> a, b;
};

// A map of each handedness from each set of anchors, least distorted first and no two alike.
std::vector<SampleMap> zoom_out(const ModalModel& a, const ModalModel& b,
                                const std::vector<Anchors>& starts);

// The map from b to a that best undoes it.
SampleMap inverse(const SampleMap& map, const ModalModel& b);

}  // namespace flexform::surfaces
