#include "surfaces/statistics/template.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "surfaces/matching/registered.hpp"
#include "surfaces/mesh/geodesics.hpp"

namespace flexform::surfaces {
namespace {

// The tree joins up to this many specimens, evenly spaced in the list. Each of the rest hangs on
// the nearest of them, so that the time grows in proportion to the collection.
constexpr std::size_t kMostHubs = 128;

// Prim's algorithm. `distances` has a row for each specimen, and a column for each hub. Returns
// links from parent to child, with every parent before its children.
std::vector<Link> shortest_tree(const Matrix& distances, const std::vector<int>& hubs, int root) {
  const int count = static_cast<int>(distances.rows());
  std::vector<Link> links;
  std::vector<char> joined(count, 0);
  std::vector<int> parent_of(count, root);
  Vector reach = Vector::Constant(count, kInfinity);
  for (int next = root; next >= 0;) {
    joined[next] = 1;
    if (next != root) links.emplace_back(parent_of[next], next);
    if (const auto hub = std::lower_bound(hubs.begin(), hubs.end(), next);
        hub != hubs.end() && *hub == next) {
      for (int other = 0; other < count; ++other) {
        if (distances(other, hub - hubs.begin()) >= reach[other]) continue;
        reach[other] = distances(other, hub - hubs.begin());
        parent_of[other] = next;
      }
    }
    next = -1;
    for (int other = 0; other < count; ++other) {
      if (!joined[other] && (next < 0 || reach[other] < reach[next])) next = other;
    }
  }
  return links;
}

Matrix distances_to_hubs(const std::vector<MatchModel>& specimens, const std::vector<int>& hubs,
                         bool mirror) {
  const auto between = [&](std::size_t row, std::size_t column) {
    const MatchModel &a = specimens[row], &b = specimens[hubs[column]];
    return std::sqrt(double{least_energy(a.data().rigid.samples, b.data().rigid.samples,
                                         pair_landmarks(a, b), mirror)});
  };
  return pair_matrix({specimens.size(), hubs.size(), hubs.size() == specimens.size()}, {},
                     [&] { return between; });
}

Eigen::Matrix3d rotation_between(const MatchModel& first, const MatchModel& second, bool mirror) {
  const Model &a = first.data(), &b = second.data();
  const LandmarkPairs landmarks = pair_landmarks(first, second);
  const Pose pose =
      PoseChooser(a, landmarks.a).choose(b, landmarks.b, trial_poses(a, b, landmarks, mirror)).pose;
  return b.mesh.frame.axes * pose.rotation.cast<double>() * a.mesh.frame.axes.transpose();
}

// Keeps evenly spread points, and joins three of them where their cells meet.
Mesh thinned(const Model& specimen) {
  FarthestPoints sampler(specimen.sampled.mesh.points, specimen.sampled.graph);
  Mesh mesh{{}, specimen.mesh.triangles};
  for (const int point : sampler.extend(kMaxMeanVertices)) {
    mesh.points.push_back(specimen.mesh.points[point]);
  }
  for (Triangle& triangle : mesh.triangles) {
    for (int& corner : triangle.corners) corner = sampler.cell_of()[corner];
  }
  drop_collapsed_and_repeated(mesh);
  return mesh;
}

}  // namespace

Orientations orient_collection(const std::vector<MatchModel>& specimens,
                               const std::vector<double>& weights, bool mirror) {
  std::vector<int> hubs(std::min(kMostHubs, specimens.size()));
  for (std::size_t k = 0; k < hubs.size(); ++k) {
    hubs[k] = static_cast<int>(k * specimens.size() / hubs.size());
  }
  const Matrix distances = distances_to_hubs(specimens, hubs, mirror);
  Index central = 0;
  (Eigen::Map<const Vector>(weights.data(), weights.size()).transpose() * distances)
      .minCoeff(&central);

  const std::vector<Link> links = shortest_tree(distances, hubs, hubs[central]);
  Orientations result{static_cast<std::size_t>(hubs[central]),
                      std::vector<Eigen::Matrix3d>(specimens.size(), Eigen::Matrix3d::Identity())};
  parallel_for(links.size(), [&](std::size_t k, int) {
    const auto [parent, child] = links[k];
    result.rotations[child] = rotation_between(specimens[parent], specimens[child], mirror);
  });
  for (const auto& [parent, child] : links) result.rotations[child] *= result.rotations[parent];
  return result;
}

Mesh template_of(const Model& specimen) {
  Mesh mesh = specimen.mesh.size() > kMaxMeanVertices ? thinned(specimen) : Mesh(specimen.mesh);
  if (specimen.mesh.cloud) {
    mesh.points.resize(std::min(mesh.size(), specimen.mesh.uncut_points));
    mesh.triangles.clear();
  }
  return mesh;
}

}  // namespace flexform::surfaces
