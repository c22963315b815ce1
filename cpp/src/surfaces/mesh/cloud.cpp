#include "surfaces/mesh/cloud.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/job.hpp"
#include "surfaces/mesh/graph.hpp"
#include "surfaces/mesh/point_tree.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kNeighbours = 20, kMostNeighbours = 160;
constexpr double kTie = 1e-6;
// Neighbours lie along a line if their second spread is under this share of their first.
constexpr double kLineSpread = 0.05;
// Limits on a triangle, by the reach of its corner's neighbours. The first is on squares.
constexpr double kWidestCircle = 0.97, kLongestSide = 1.9;
constexpr Index kPointsATask = 2048;

struct Projected {
  double x, y;
  int point;
};

using Neighbours = std::vector<PointTree::Neighbour>;
using Axes = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>;

// Finds the neighbours, and the axes of their directions; nearer points weigh more. Where they lie
// along a line, as a scanner's do, it looks farther for the next line.
Axes local_axes(const Points& points, const PointTree& tree, int centre, Neighbours& neighbours) {
  for (std::size_t count = kNeighbours;; count *= 2) {
    tree.nearest(points[centre], count + 1, neighbours);
    Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
    for (const auto& [squared, point] : neighbours) {
      if (point == centre) continue;
      const Point offset = points[point] - points[centre];
      const double weight = std::exp(-4 * squared / neighbours.back().first);
      scatter += offset * offset.transpose() * (weight / squared);
    }
    Axes axes;
    axes.computeDirect(scatter);
    const bool is_line = axes.eigenvalues()[1] < kLineSpread * axes.eigenvalues()[2];
    if (!is_line || count >= kMostNeighbours) return axes;
  }
}

// The neighbours in the tangent plane, at their true distances, which keeps points across a thin
// part away from the centre.
std::vector<Projected> project(const Points& points, int centre, const Axes& axes,
                               const Neighbours& neighbours) {
  std::vector<Projected> plane;
  for (const auto& [squared, point] : neighbours) {
    const Point local = axes.eigenvectors().transpose() * (points[point] - points[centre]);
    const double flat = local.tail<2>().squaredNorm();
    if (flat <= kTie * squared) continue;
    const double stretch = std::sqrt(squared / flat);
    plane.push_back({local[1] * stretch, local[2] * stretch, point});
  }
  return plane;
}

struct Turn {
  int to = -1;
  bool tied = false;
};

// The Delaunay neighbour after `from`, turning in the direction of `side`. Of points on one circle,
// as in a grid, it is the one at the widest angle. Circles wider than `reach` span a border.
Turn next_neighbour(const std::vector<Projected>& plane, int from, double side, double reach) {
  const Projected& a = plane[from];
  const double a_squared = a.x * a.x + a.y * a.y;
  Turn turn;
  double least = kInfinity, least_cotangent = 0;
  for (int k = 0; k < static_cast<int>(plane.size()); ++k) {
    const Projected& b = plane[k];
    const double cross = side * (a.x * b.y - a.y * b.x), dot = a.x * b.x + a.y * b.y;
    if (cross <= kTie * a_squared) continue;
    // The circle's centre is this many half-lengths of a to the side of a's midpoint.
    const double offset = (b.x * b.x + b.y * b.y - dot) / cross;
    const bool tied = std::abs(offset - least) <= kTie;
    if (!tied && offset > least) continue;
    turn.tied = tied;
    if (tied && dot / cross > least_cotangent) continue;
    turn.to = k;
    least = offset;
    least_cotangent = dot / cross;
  }
  return a_squared * (1 + least * least) / 4 < kWidestCircle * reach * reach ? turn : Turn{};
}

void add_fan(int centre, const std::vector<Projected>& plane, double reach,
             std::vector<Triangle>& triangles) {
  if (plane.empty()) return;
  for (const double side : {1.0, -1.0}) {
    int from = 0;  // the nearest point is always a Delaunay neighbour
    for (std::size_t step = 0; step < plane.size(); ++step) {
      const Turn turn = next_neighbour(plane, from, side, reach);
      if (turn.to < 0) break;
      // Its three corners each find a triangle; a quadrilateral's four corners cover it twice.
      triangles.push_back(
          {{centre, plane[from].point, plane[turn.to].point}, -1, turn.tied ? 1.0 / 2 : 1.0 / 3});
      from = turn.to;
      if (from == 0) return;
    }
  }
}

}  // namespace

void triangulate_cloud(Mesh& cloud) {
  if (!cloud.triangles.empty()) return;
  const Points& points = cloud.points;
  const PointTree tree(points);
  std::vector<double> reach(points.size());
  std::vector<std::vector<Triangle>> found(cloud.size() / kPointsATask + 1);
  parallel_ranges(cloud.size(), kPointsATask, [&](Index begin, Index end, int) {
    Neighbours neighbours;
    for (int i = static_cast<int>(begin); i < end; ++i) {
      const Axes axes = local_axes(points, tree, i, neighbours);
      reach[i] = std::sqrt(neighbours.back().first);
      add_fan(i, project(points, i, axes, neighbours), reach[i], found[begin / kPointsATask]);
    }
  });

  // An outlier's triangles are far longer than the spacing at their other corners.
  for (const auto& triangles : found) {
    for (const Triangle& triangle : triangles) {
      const auto [centre, a, b] = triangle.corners;
      const auto fits = [&](int corner, int other) {
        return (points[corner] - points[other]).norm() < kLongestSide * reach[corner];
      };
      if (fits(a, centre) && fits(b, centre)) cloud.triangles.push_back(triangle);
    }
  }
  merge_repeated(cloud.triangles, cloud.size());

  std::vector<char> used(points.size(), 0);
  for (const Triangle& triangle : cloud.triangles) {
    for (const int corner : triangle.corners) used[corner] = 1;
  }
  if (const auto left = std::count(used.begin(), used.end(), 0); left > cloud.size() / 10) {
    throw std::invalid_argument("its points do not sample a surface: " + std::to_string(left) +
                                " of " + std::to_string(cloud.size()) +
                                " lie along lines or far from the others");
  }
}

}  // namespace flexform::surfaces
