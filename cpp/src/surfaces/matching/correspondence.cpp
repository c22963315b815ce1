#include "surfaces/matching/correspondence.hpp"

#include <algorithm>
#include <utility>

#include "core/job.hpp"
#include "surfaces/aligned/rotations.hpp"
#include "surfaces/matching/intrinsic.hpp"

namespace flexform::surfaces {
namespace {

// In root-mean-square radii, for files that keep only five or six digits.
constexpr double kCongruent = 3e-4;

// A warp is doubtful beyond its misfit, or with less than its lead. The benchmark surfaces/match
// shows how these thresholds fare.
struct Limits {
  double misfit, lead;
};
constexpr Limits kRegistered{0.1, 1.1}, kBent{0.42, 1.05};
// Bending is not tried if the registered warp fits this closely, or if the surfaces fit with this
// little energy before any warp: the thin bones of a skull leave a large misfit under the best map.
constexpr double kCloseMisfit = 0.075;
constexpr float kRigidEnergy = 0.024f;
// Bending can fit a rigid specimen the wrong way round, so it needs this lead to win over a warp
// that fits.
constexpr double kClearLead = 1.25;

// The rotation that lays every sample of a on a point of b, if closest points lead to one.
std::optional<Eigen::Matrix3d> congruence_from(const Model& a, const Model& b,
                                               const PointTree& tree, const Pose& pose) {
  Eigen::Matrix3d rotation = pose.rotation.cast<double>();
  std::vector<PointTree::Neighbour> found;
  double previous = kInfinity;
  for (int round = 0; round < 30; ++round) {
    checkpoint();
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    double worst = 0, sum = 0;
    for (const int point : a.sampled.samples) {
      tree.nearest(rotation * a.mesh.points[point], 1, found);
      moments += b.mesh.points[found[0].second] * a.mesh.points[point].transpose();
      worst = std::max(worst, found[0].first);
      sum += found[0].first;
    }
    rotation = best_rotation(moments, pose.mirrored());
    if (worst < kCongruent * kCongruent) return rotation;
    if (sum > 0.9 * std::exchange(previous, sum)) break;
  }
  return std::nullopt;
}

// A copy is matched exactly.
std::optional<Correspondence> as_copies(const Model& a, const Model& b,
                                        const LandmarkPairs& landmarks, std::vector<Pose> poses) {
  if (a.mesh.uncut_points != b.mesh.uncut_points) return std::nullopt;
  if (std::abs(a.mesh.area() / b.mesh.area() - 1) > 100 * kCongruent) return std::nullopt;
  // A symmetric shape also fits its copy when turned over, which is not the answer to give.
  std::stable_partition(poses.begin(), poses.end(),
                        [](const Pose& pose) { return !pose.mirrored(); });
  const PointTree tree(b.mesh.points);
  for (const Pose& pose : poses) {
    const std::optional<Eigen::Matrix3d> rotation = congruence_from(a, b, tree, pose);
    const auto agree = [&](const Point& x, const Point& y) {
      return (*rotation * x - y).norm() < kCongruent;
    };
    if (!rotation ||
        !std::equal(landmarks.a.begin(), landmarks.a.end(), landmarks.b.begin(), agree))
      continue;
    Warp warp{a.mesh.points, false, pose.mirrored()};
    for (Point& point : warp.moved) point = *rotation * point;
    return Correspondence{places_of(a, b, warp), warp.mirrored, 0, rotation};
  }
  return std::nullopt;
}

Correspondence finish(const Model& a, const Model& b, const LandmarkPairs& landmarks, Warp warp,
                      const Limits& limits) {
  pin_landmarks(a, b, landmarks, warp);
  return {places_of(a, b, warp), warp.mirrored,
          std::max(warp.misfit / limits.misfit, limits.lead / warp.lead)};
}

Warp register_from(const Registration& registration, const Model& b, const LandmarkPairs& landmarks,
                   const ChosenPose& chosen) {
  Warp warp = registration.warp(b, landmarks.b, chosen);
  warp.misfit = std::min(warp.misfit, kCloseMisfit * chosen.pose.energy / kRigidEnergy);
  return warp;
}

Correspondence better_map(const Model& a, const Model& b, const LandmarkPairs& landmarks,
                          bool mirror, const std::vector<Pose>& poses, Warp registered) {
  Warp bent = bend(a, b, landmarks, poses, mirror);
  if (registered.misfit <= kRegistered.misfit && bent.lead < kClearLead) {
    return finish(a, b, landmarks, std::move(registered), kRegistered);
  }
  return finish(a, b, landmarks, std::move(bent), kBent);
}

}  // namespace

Correspondence correspond(const Model& a, const Model& b, const LandmarkPairs& landmarks,
                          bool mirror) {
  const std::vector<Pose> poses = trial_poses(a, b, landmarks, mirror);
  if (auto exact = as_copies(a, b, landmarks, poses)) return std::move(*exact);
  const Registration registration(a, landmarks.a);
  Warp warp =
      register_from(registration, b, landmarks, registration.chooser.choose(b, landmarks.b, poses));
  if (warp.misfit <= kCloseMisfit && warp.lead >= kRegistered.lead) {
    return finish(a, b, landmarks, std::move(warp), kRegistered);
  }
  return better_map(a, b, landmarks, mirror, poses, std::move(warp));
}

Correspondence correspond(const Model& a, const Registration& registration, const Model& b,
                          const LandmarkPairs& landmarks, bool mirror,
                          const std::optional<Pose>& pose) {
  if (pose) {
    const Icp icp(a.rigid.samples, b.rigid.samples, landmarks);
    Warp warp = register_from(registration, b, landmarks, {icp.refine(icp.refine(*pose))});
    if (warp.misfit <= kRegistered.misfit)
      return finish(a, b, landmarks, std::move(warp), kRegistered);
  }
  const std::vector<Pose> poses = trial_poses(a, b, landmarks, mirror);
  if (auto exact = as_copies(a, b, landmarks, poses)) return std::move(*exact);
  Warp warp =
      register_from(registration, b, landmarks, registration.chooser.choose(b, landmarks.b, poses));
  if (warp.misfit <= kRegistered.misfit)
    return finish(a, b, landmarks, std::move(warp), kRegistered);
  return better_map(a, b, landmarks, mirror, poses, std::move(warp));
}

}  // namespace flexform::surfaces
