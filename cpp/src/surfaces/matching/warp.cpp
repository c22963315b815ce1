#include "surfaces/matching/warp.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"

namespace flexform::surfaces {
namespace {

// In root-mean-square radii. A place on the far side of a thin part counts as this much farther.
constexpr double kWrongSide = 0.05;
constexpr double kPinRadius = 0.6;

// Wendland's bump, which ends at kPinRadius.
double bump(const Point& x, const Point& y) {
  const double share = std::min(1.0, (x - y).norm() / kPinRadius);
  const double rest = (1 - share) * (1 - share);
  return rest * rest * (4 * share + 1);
}

// For each point of `from`, the nearest place on `to`, which lies close to it.
std::vector<Place> project(const Mesh& from, const Mesh& to, const TriangleTree& tree) {
  const Points normals = from.point_normals();
  // Either may be wound inside out, so a few points vote on which side goes with which.
  double agreement = 0;
  for (int point = 0; point < from.size(); point += 1 + from.size() / 200) {
    const Triangle& nearest = to.triangles[tree.nearest(from.points[point]).triangle];
    agreement += normals[point].normalized().dot(to.normal(nearest).normalized());
  }
  const double penalty = std::copysign(kWrongSide * kWrongSide, agreement);
  std::vector<Place> places(from.size());
  parallel_ranges(from.size(), 1024, [&](Index begin, Index end, int) {
    for (Index point = begin; point < end; ++point) {
      places[point] = tree.nearest(from.points[point], penalty * normals[point].normalized());
    }
  });
  return places;
}

}  // namespace

void pin_landmarks(const Model& a, const Model& b, const LandmarkPairs& landmarks, Warp& warp) {
  const Index count = static_cast<Index>(landmarks.a.size());
  if (count == 0) return;
  const Model &source = warp.reversed ? b : a, &target = warp.reversed ? a : b;
  const LandmarkPairs pairs = warp.reversed ? landmarks.swapped() : landmarks;
  std::vector<Place> places;
  Points centres;
  Matrix misses(count, 3);
  for (Index k = 0; k < count; ++k) {
    places.push_back(source.triangles.nearest(pairs.a[k]));
    centres.push_back(interpolate(source.mesh, source.mesh.points, places[k]));
    misses.row(k) =
        interpolate(target.mesh, target.mesh.points, target.triangles.nearest(pairs.b[k])) -
        interpolate(source.mesh, warp.moved, places[k]);
  }
  Matrix bumps = 1e-4 * Matrix::Identity(count, count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < count; ++j) bumps(i, j) += bump(centres[i], centres[j]);
  }
  const Matrix heights = solve_positive(bumps, misses);
  parallel_ranges(source.mesh.size(), 256, [&](Index begin, Index end, int) {
    for (Index point = begin; point < end; ++point) {
      for (Index k = 0; k < count; ++k) {
        warp.moved[point] +=
            bump(source.mesh.points[point], centres[k]) * heights.row(k).transpose();
      }
    }
  });
}

std::vector<Place> places_of(const Model& a, const Model& b, const Warp& warp) {
  if (!warp.reversed) return project({warp.moved, a.mesh.triangles}, b.mesh, b.triangles);
  const Mesh moved{warp.moved, b.mesh.triangles};
  return project(a.mesh, moved, TriangleTree(moved));
}

}  // namespace flexform::surfaces
