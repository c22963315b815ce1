// The rigid motions that lay one surface on another: iterated closest points, both ways at once,
// from every way of pairing their principal axes.
#pragma once

#include <vector>

#include "surfaces/aligned/landmarks.hpp"
#include "surfaces/aligned/samples.hpp"

namespace flexform::surfaces {

// Takes the point x of a to scale x rotation x + shift, in the frame of b.
struct Pose {
  Eigen::Matrix3f rotation = Eigen::Matrix3f::Identity();  // or a reflection
  Vector3 shift = Vector3::Zero();
  float scale = 1;
  float energy = 0;

  bool mirrored() const { return rotation.determinant() < 0; }
  OrientedPoint operator()(const OrientedPoint& point) const {
    return {scale * (rotation * point.position) + shift, rotation * point.normal};
  }
  Pose inverse() const {
    return {rotation.transpose(), -(rotation.transpose() * shift) / scale, 1 / scale, energy};
  }
};

// Sorts the poses by energy, and keeps up to `count` of which no two are alike.
void keep_best(std::vector<Pose>& poses, std::size_t count);

class Icp {
 public:
  // The arguments must outlive it.
  Icp(const RigidSamples& a, const RigidSamples& b, const LandmarkPairs& landmarks)
      : a_(a), b_(b), landmarks_(landmarks) {}

  // Up to `count` poses, best first and no two alike. They are roughly fitted.
  std::vector<Pose> search(bool mirror, std::size_t count) const;
  // The nearest optimum. Its energy includes the landmarks.
  Pose refine(Pose pose) const;
  // The mean squared gap, plus a share of the mean squared difference of the normals.
  float surface_energy(const Pose& pose) const;

 private:
  // Each leaves the energy that the pose had before it.
  void point_step(Pose& pose, int samples) const;
  template <class Find>
  void plane_step(Pose& pose, int samples, const Find& find) const;

  const RigidSamples &a_, &b_;
  const LandmarkPairs& landmarks_;
};

}  // namespace flexform::surfaces
