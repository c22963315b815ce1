#include "surfaces/aligned/rotations.hpp"

#include <Eigen/SVD>

namespace flexform::surfaces {

Eigen::Matrix3d best_rotation(const Eigen::Matrix3d& moments, bool mirrored) {
  const Eigen::JacobiSVD<Eigen::Matrix3d> svd(moments, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d left = svd.matrixU();
  if ((left.determinant() * svd.matrixV().determinant() < 0) != mirrored) left.col(2) *= -1;
  return left * svd.matrixV().transpose();
}

}  // namespace flexform::surfaces
