#include "surfaces/mesh/triangle_tree.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace flexform::surfaces {
namespace {

Points centres_of(const Mesh& mesh) {
  Points centres;
  for (const Triangle& triangle : mesh.triangles) centres.push_back(mesh.centre(triangle));
  return centres;
}

}  // namespace

Point nearest_weights(const Point& a, const Point& b, const Point& c, const Point& query) {
  const std::array<Point, 3> corners{a - query, b - query, c - query};
  const Point normal = (b - a).cross(c - a);
  Point weights;
  for (int k = 0; k < 3; ++k) {
    weights[k] = normal.dot(corners[(k + 1) % 3].cross(corners[(k + 2) % 3]));
  }
  if (weights.minCoeff() > 0) return weights / weights.sum();

  double least = std::numeric_limits<double>::infinity();
  for (int k = 0; k < 3; ++k) {
    const Point side = corners[(k + 1) % 3] - corners[k];
    const double share =
        std::clamp(-corners[k].dot(side) / (side.squaredNorm() + 1e-300), 0.0, 1.0);
    const double squared = (corners[k] + share * side).squaredNorm();
    if (squared >= least) continue;
    least = squared;
    weights.setZero();
    weights[k] = 1 - share;
    weights[(k + 1) % 3] = share;
  }
  return weights;
}

TriangleTree::TriangleTree(const Mesh& mesh)
    : mesh_(mesh), centres_(centres_of(mesh)), tree_(centres_), boxes_(tree_.nodes().size()) {
  for (const Triangle& triangle : mesh.triangles) {
    normals_.push_back(mesh.normal(triangle).normalized());
  }
  for (std::size_t index = boxes_.size(); index-- > 0;) {
    const PointTree::Node& node = tree_.nodes()[index];
    if (node.right != 0) {
      boxes_[index] = boxes_[index + 1].merged(boxes_[node.right]);
      continue;
    }
    for (int k = node.begin; k < node.end; ++k) {
      for (const int corner : mesh.triangles[tree_.order()[k]].corners) {
        boxes_[index].extend(mesh.points[corner]);
      }
    }
  }
}

Place TriangleTree::nearest(const Point& query, const Point& normal) const {
  Place best;
  double least = std::numeric_limits<double>::infinity();
  tree_.search(
      query, [&](int node) { return boxes_[node].squaredExteriorDistance(query) < least; },
      [&](int triangle) {
        const auto [i, j, k] = mesh_.triangles[triangle].corners;
        const Point &a = mesh_.points[i], &b = mesh_.points[j], &c = mesh_.points[k];
        const double penalty = std::max(0.0, -normal.dot(normals_[triangle]));
        const Eigen::AlignedBox3d box(a.cwiseMin(b).cwiseMin(c), a.cwiseMax(b).cwiseMax(c));
        if (box.squaredExteriorDistance(query) + penalty >= least) return;
        const Place place{triangle, nearest_weights(a, b, c, query)};
        const double cost =
            (interpolate(mesh_, mesh_.points, place) - query).squaredNorm() + penalty;
        if (cost >= least) return;
        least = cost;
        best = place;
      });
  return best;
}

}  // namespace flexform::surfaces
