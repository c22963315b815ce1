// The best of the poses that a metric's options allow.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

struct PoseFreedom {
  bool mirrored;        // the first coordinate is reflected, and the curve is then turned
  double largest_turn;  // in radians; pi allows any
};

// Like lie::best_rotation, within `freedom`. Overwrites `covariance`.
double best_pose(Matrix& covariance, PoseFreedom freedom, Matrix& rotation);

}  // namespace flexform::curves
