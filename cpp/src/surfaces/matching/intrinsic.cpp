#include "surfaces/matching/intrinsic.hpp"

#include <Eigen/SVD>
#include <algorithm>
#include <utility>

#include "core/job.hpp"
#include "surfaces/matching/functional_map.hpp"

namespace flexform::surfaces {
namespace {

using Data = MatchModel::Data;

// Of the square root of the area, for files that keep only five or six digits.
constexpr double kCongruent = 1e-4;

// For each row of modes of a, the point of b with the nearest modes, looked for from where it is.
void polish(const FloatMatrix& modes, const Data& b, const FloatMatrix& functional,
            std::vector<int>& images) {
  FloatMatrix pulled(b.modes.rows(), functional.rows());
  parallel_ranges(pulled.rows(), 1024, [&](Index begin, Index end, int) {
    pulled.middleRows(begin, end - begin) =
        pulled_back(b.modes.middleRows(begin, end - begin), functional);
  });
  parallel_ranges(modes.rows(), 256, [&](Index begin, Index end, int) {
    for (Index i = begin; i < end; ++i) {
      images[i] = descend(b.graph, pulled, &modes(i, 0), images[i]);
    }
  });
}

// From places among the samples of b to its points.
void leave_samples(const Data& a, const Data& b, PointMap& map) {
  for (int& image : map.images) image = b.samples[image];
  polish(a.fine.modes, b, map.functional, map.images);
  map.functional = fit_functional_map(a.fine, b.modes, map.images, kMatchModes);
  polish(a.fine.modes, b, map.functional, map.images);
}

// The modes hardly vary around a thin limb, so they cannot place every vertex of a copy exactly.
// If iterating closest points from the map lays one surface on the other, that does.
bool try_congruence(const Data& a, const Data& b, PointMap& map) {
  const PointTree tree(b.points);
  std::vector<int> images;
  for (const int place : map.images) images.push_back(b.samples[place]);
  std::vector<PointTree::Neighbour> found;
  double previous = kInfinity;
  for (int round = 0; round < 30; ++round) {
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    for (std::size_t k = 0; k < images.size(); ++k) {
      moments += b.points[images[k]] * a.points[a.samples[k]].transpose();
    }
    const Eigen::JacobiSVD<Eigen::Matrix3d> svd(moments, Eigen::ComputeFullU | Eigen::ComputeFullV);
    const Eigen::Matrix3d rotation = svd.matrixU() * svd.matrixV().transpose();
    double worst = 0, sum = 0;
    for (std::size_t k = 0; k < images.size(); ++k) {
      checkpoint();
      tree.nearest(rotation * a.points[a.samples[k]], 1, found);
      images[k] = found[0].second;
      worst = std::max(worst, found[0].first);
      sum += found[0].first;
    }
    if (worst < kCongruent * kCongruent) {
      map.images = images;
      map.rotation = rotation;
      map.distortion = 0;
      return true;
    }
    if (sum > 0.99 * std::exchange(previous, sum)) break;
  }
  return false;
}

}  // namespace

PointMap match_samples(const Data& a, const Data& b) {
  std::vector<PointMap> maps = zoom_out(a, b);
  if (a.points.size() == b.points.size() && a.eigenvalues.isApprox(b.eigenvalues, 1e-2)) {
    // A symmetric shape also fits its copy when turned over, which is not the answer to give.
    for (const bool mirrored : {false, true}) {
      for (PointMap& map : maps) {
        if (map.mirrored == mirrored && try_congruence(a, b, map)) return map;
      }
    }
  }
  leave_samples(a, b, maps.front());
  return maps.front();
}

Match match(const MatchModel& model_a, const MatchModel& model_b, const Execution& execution) {
  const Data &a = model_a.data(), &b = model_b.data();
  const Job job(execution);
  const PointMap map = match_samples(a, b);
  Match result{Indices(a.vertices.size()), map.mirrored, map.distortion};
  if (map.rotation) {
    Points turned = a.vertices;
    for (Point& vertex : turned) vertex = *map.rotation * vertex;
    const std::vector<int> targets = nearest_points(b.vertices, turned);
    std::copy(targets.begin(), targets.end(), result.target_of.begin());
    return result;
  }
  std::vector<int> images;
  for (const int cell : a.cell_of) images.push_back(map.images[cell]);
  polish(a.modes, b, map.functional, images);
  for (Index i = 0; i < result.target_of.size(); ++i) {
    result.target_of[i] = b.vertex_of[images[a.point_of[i]]];
  }
  return result;
}

}  // namespace flexform::surfaces
