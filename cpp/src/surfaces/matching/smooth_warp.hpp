// Deforms one surface onto another by a smooth map of space: an affine map plus Gaussian bumps.
// Closest points draw it on, both ways at once, while its stiffness falls.
#pragma once

#include "surfaces/aligned/icp.hpp"

namespace flexform::surfaces {

struct WarpSchedule {
  int samples, centres, steps;
  float width;  // of a bump, in root-mean-square radii
  float first_ridge, last_ridge;
};

// The point x goes to pose(x + basis(x) x coefficients).
struct WarpFit {
  Pose pose;
  Eigen::MatrixX3f coefficients;
  float energy = 0;
};

// The basis of one surface, for any number of fits. Threads may share it.
class SmoothWarp {
 public:
  SmoothWarp(const RigidSamples& source, const Points& landmarks, const WarpSchedule& schedule);

  // `landmarks` are the target's.
  WarpFit fit(const RigidSamples& target, const Points& landmarks, const Pose& pose) const;
  Points apply(const WarpFit& fit, const Points& points) const;

 private:
  Eigen::MatrixXf kernel(const Eigen::MatrixX3f& positions) const;
  OrientedPoints deformed(const Eigen::MatrixX3f& coefficients) const;

  const WarpSchedule schedule_;
  const int count_;
  Eigen::MatrixX3f centres_;
  // The samples, then a step from each along its two tangents, and the landmarks.
  Eigen::MatrixX3f rest_, landmarks_;
  // From the kernel to modes that are orthonormal in its norm, and orthogonal over the samples.
  Eigen::MatrixXf to_modes_;
  Eigen::MatrixXf modes_, landmark_modes_;
  Eigen::VectorXf mean_squares_;
  OrientedTree tree_;
};

}  // namespace flexform::surfaces
