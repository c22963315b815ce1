#include "surfaces/matching/registered.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kTrialPoses = 8;
constexpr WarpSchedule kShortWarp{400, 50, 12, 0.6f, 0.1f, 0.003f};
constexpr WarpSchedule kFullWarp{kMovedSamples, 120, 20, 0.5f, 0.1f, 0.0004f};

// A skull fits another about as well mirrored as not, and chance must not decide. So where a shape
// fits its own mirror image with less energy than this, a mirrored pose must be far better.
constexpr float kSymmetric = 0.025f;
constexpr double kMirrorHandicap = 1.03, kSymmetricMirrorHandicap = 1.2;

bool is_symmetric(const RigidSamples& samples) {
  const LandmarkPairs none;
  const Icp icp(samples, samples, none);
  for (const Pose& pose : icp.search(true, kTrialPoses)) {
    if (pose.mirrored()) return icp.refine(pose).energy < kSymmetric;
  }
  return false;
}

// The mean tilt between the normals of the two surfaces, plus the mean distance, in spacings, by
// which the target is left bare.
double misfit_of(const Model& source, const Model& target, const Points& moved) {
  const SampleGraph &own = source.sampled.fine, &others = target.sampled.fine;
  const Points normals = Mesh{moved, source.mesh.triangles}.point_normals();
  Points sums(own.size(), Point::Zero());
  for (std::size_t point = 0; point < moved.size(); ++point)
    sums[own.cell_of[point]] += normals[point];

  double tilt = 0, bare = 0;
  OrientedPoints images;
  for (int node = 0; node < own.size(); ++node) {
    const Place place = target.triangles.nearest(moved[source.sampled.samples[node]]);
    const Point there = interpolate(target.mesh, target.mesh.points, place) * target.sampled.scale;
    const Vector3& normal = others.nodes[others.cell_of[nearest_corner(target.mesh, place)]].normal;
    images.push_back({there.cast<float>(), normal});
    tilt += 1 - std::abs(sums[node].normalized().dot(normal.cast<double>()));
  }
  const OrientedTree tree(images);
  for (const OrientedPoint& node : others.nodes) {
    const float gap = (images[tree.nearest(node, {})].position - node.position).norm();
    bare += std::max(0.0f, gap / own.spacing - 0.5f);
  }
  return tilt / own.size() + bare / others.size();
}

}  // namespace

std::vector<Pose> trial_poses(const Model& a, const Model& b, const LandmarkPairs& landmarks,
                              bool mirror) {
  const Icp icp(a.rigid.samples, b.rigid.samples, landmarks);
  std::vector<Pose> poses = icp.search(mirror, kTrialPoses);
  for (Pose& pose : poses) pose = icp.refine(pose);
  keep_best(poses, kTrialPoses);
  return poses;
}

PoseChooser::PoseChooser(const Model& source, const Points& landmarks)
    : short_(source.rigid.samples, landmarks, kShortWarp),
      mirror_handicap_(is_symmetric(source.rigid.samples) ? kSymmetricMirrorHandicap
                                                          : kMirrorHandicap) {}

ChosenPose PoseChooser::choose(const Model& target, const Points& landmarks,
                               const std::vector<Pose>& poses) const {
  std::vector<double> energies(poses.size());
  parallel_for(poses.size(), [&](std::size_t k, int) {
    energies[k] = short_.fit(target.rigid.samples, landmarks, poses[k]).energy;
    if (poses[k].mirrored()) energies[k] *= mirror_handicap_;
  });
  const std::size_t best = std::min_element(energies.begin(), energies.end()) - energies.begin();
  ChosenPose chosen{poses[best]};
  for (std::size_t k = 0; k < poses.size(); ++k) {
    if (k != best) chosen.lead = std::min(chosen.lead, energies[k] / energies[best]);
  }
  return chosen;
}

Registration::Registration(const Model& source, const Points& landmarks)
    : chooser(source, landmarks),
      source_(source),
      full_(source.rigid.samples, landmarks, kFullWarp) {}

Warp Registration::warp(const Model& target, const Points& landmarks,
                        const ChosenPose& chosen) const {
  const WarpFit fit = full_.fit(target.rigid.samples, landmarks, chosen.pose);
  Points moved = full_.apply(fit, source_.mesh.points);
  const double misfit = misfit_of(source_, target, moved);
  return {std::move(moved), false, chosen.pose.mirrored(), misfit, chosen.lead};
}

}  // namespace flexform::surfaces
