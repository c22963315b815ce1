// The best of the poses that a metric's options allow.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

struct PoseFreedom {
  bool mirrored = false;  // the pose must be a reflection
  bool rotate = true;     // if not, it is the identity, or the reflection of the first coordinate
};

// Like lie::best_rotation, within `freedom`. Overwrites `covariance`.
double best_pose(Matrix& covariance, PoseFreedom freedom, Matrix& rotation);

}  // namespace flexform::curves
