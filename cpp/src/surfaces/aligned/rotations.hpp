// Rotations of space, for the inner loops of registration.
#pragma once

#include <Eigen/Geometry>

namespace flexform::surfaces {

// About the vector, by nearly its length if that is small, and always by under a half turn.
inline Eigen::Matrix3f rotation_by(const Eigen::Vector3f& turn) {
  return Eigen::Quaternionf(2, turn.x(), turn.y(), turn.z()).normalized().toRotationMatrix();
}

// With `moments` the sum of y x', the rotation, or else the reflection, that best takes x to y.
Eigen::Matrix3d best_rotation(const Eigen::Matrix3d& moments, bool mirrored);

}  // namespace flexform::surfaces
