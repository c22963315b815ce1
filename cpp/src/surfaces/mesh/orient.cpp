#include "surfaces/mesh/orient.hpp"

#include <cmath>
#include <queue>
#include <tuple>
#include <utility>

#include "core/job.hpp"
#include "surfaces/mesh/graph.hpp"

namespace flexform::surfaces {
namespace {

bool runs_along(const Triangle& triangle, int from, int to) {
  const auto [a, b, c] = triangle.corners;
  return (a == from && b == to) || (b == from && c == to) || (c == from && a == to);
}

void flip(Triangle& triangle) { std::swap(triangle.corners[1], triangle.corners[2]); }

}  // namespace

// The winding spreads from triangle to triangle, over the surest edges first. In a mesh those are
// the manifold ones. A point cloud's triangles overlap, so there the normals must agree instead.
void orient(Mesh& mesh, bool cloud) {
  auto& triangles = mesh.triangles;
  const int count = static_cast<int>(triangles.size());
  const Graph graph = edge_graph(mesh);
  const auto edge_of = [&](int side) {
    const auto& corners = triangles[side / 3].corners;
    const auto [low, high] = std::minmax(corners[side % 3], corners[(side + 1) % 3]);
    return graph.number(low, high);
  };
  // The sides on each edge, as linked lists.
  std::vector<int> first_side(graph.edge_count(), -1), next_side(3 * triangles.size());
  for (int side = 0; side < 3 * count; ++side) {
    next_side[side] = std::exchange(first_side[edge_of(side)], side);
  }

  std::vector<char> done(count, 0);
  std::vector<int> patch;
  std::priority_queue<std::tuple<float, int, bool>> waiting;  // sureness, triangle, whether to flip
  for (int seed = 0; seed < count; ++seed) {
    patch.clear();
    if (!done[seed]) waiting.emplace(1.0f, seed, false);
    while (!waiting.empty()) {
      checkpoint_sometimes(patch.size());
      const auto [sureness, index, flipped] = waiting.top();
      waiting.pop();
      if (std::exchange(done[index], 1)) continue;
      patch.push_back(index);
      if (flipped) flip(triangles[index]);
      const Triangle& triangle = triangles[index];
      const Point normal = mesh.normal(triangle).normalized();
      for (int k = 0; k < 3; ++k) {
        const int first = std::exchange(first_side[edge_of(3 * index + k)], -1);
        int sides = 0;
        for (int side = first; side >= 0; side = next_side[side]) ++sides;
        for (int side = first; side >= 0; side = next_side[side]) {
          if (done[side / 3]) continue;
          const Triangle& other = triangles[side / 3];
          if (cloud) {
            const double agreement = normal.dot(mesh.normal(other).normalized());
            waiting.emplace(static_cast<float>(std::abs(agreement)), side / 3, agreement < 0);
          } else {
            waiting.emplace(1.0f / sides, side / 3,
                            runs_along(other, triangle.corners[k], triangle.corners[(k + 1) % 3]));
          }
        }
      }
    }

    // Outwards is where the volume about the patch's centre is positive.
    Point centre = Point::Zero(), normals = Point::Zero();
    double area = 1e-300, moment = 0;
    for (const int index : patch) {
      const Triangle& triangle = triangles[index];
      const Point middle = mesh.centre(triangle);
      const Point normal = triangle.weight * mesh.normal(triangle);
      area += normal.norm();
      centre += normal.norm() * middle;
      normals += normal;
      moment += normal.dot(middle);
    }
    if (moment >= normals.dot(centre) / area) continue;
    for (const int index : patch) flip(triangles[index]);
  }
}

}  // namespace flexform::surfaces
