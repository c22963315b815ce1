// The map for rigid specimens: lay one on the other, then warp it smoothly.
#pragma once

#include <vector>

#include "surfaces/matching/smooth_warp.hpp"
#include "surfaces/matching/warp.hpp"

namespace flexform::surfaces {

// The rigid poses of a on b that are worth a trial, best first.
std::vector<Pose> trial_poses(const Model& a, const Model& b, const LandmarkPairs& landmarks,
                              bool mirror);

struct ChosenPose {
  Pose pose;
  double lead = kInfinity;  // as for a Warp
};

// Finds the pose from which a short warp fits best, as a rigid fit can mislead where proportions
// differ. Threads may share one.
class PoseChooser {
 public:
  PoseChooser(const Model& source, const Points& landmarks);

  ChosenPose choose(const Model& target, const Points& landmarks,
                    const std::vector<Pose>& poses) const;

 private:
  const SmoothWarp short_;
  const double mirror_handicap_;
};

// Warps one surface onto any number of others. Threads may share one.
class Registration {
 public:
  // The model must outlive it.
  Registration(const Model& source, const Points& landmarks);

  Warp warp(const Model& target, const Points& landmarks, const ChosenPose& chosen) const;

  const PoseChooser chooser;

 private:
  const Model& source_;
  const SmoothWarp full_;
};

}  // namespace flexform::surfaces
