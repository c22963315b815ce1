#include "curves/pose.hpp"

#include "lie/procrustes.hpp"

namespace flexform::curves {

double best_pose(Matrix& covariance, PoseFreedom freedom, Matrix& rotation) {
  if (freedom.mirrored) covariance.col(0) *= -1;
  double gain = 0;
  if (freedom.rotate) {
    gain = lie::best_rotation(covariance, rotation);
  } else {
    rotation.setIdentity();
    for (Index r = 0; r < covariance.rows(); ++r) gain += covariance(r, r);
  }
  if (freedom.mirrored) rotation.col(0) *= -1;
  return gain;
}

}  // namespace flexform::curves
