// Correspondence under uniform sampling (section 5.2).
#pragma once

#include <optional>

#include "flexform/curves/representation.hpp"

namespace flexform::curves {

struct AlignmentOptions {
  bool mirror = false;                      // try the mirror image too
  bool rotate = true;                       // turn by the best rotation (eq. 2) at each start
  bool reverse = true;                      // try the other direction too (eq. 35)
  bool same_start = false;                  // try only the first point
  std::optional<double> max_rotation = {};  // in degrees
};

struct CyclicAlignment {
  Representation aligned;  // the second curve, restarted and turned
  double distance;         // from the first curve to `aligned`
  Index start;             // the point of the second curve that now comes first
  bool reversed;
  bool mirrored;
  Matrix rotation;  // applied as points * rotation^T; it reflects if mirrored
};

// The start, direction and mirror image of `b` that are nearest to `a` (eq. 34, 35). An open curve
// starts at one of its ends.
CyclicAlignment align(const Representation& a, const Representation& b,
                      const AlignmentOptions& options = {});

}  // namespace flexform::curves
