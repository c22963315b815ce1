#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "shapes.hpp"
#include "surfaces/mesh/clean.hpp"
#include "surfaces/mesh/oriented_tree.hpp"
#include "surfaces/mesh/triangle_tree.hpp"

using namespace flexform::surfaces;

namespace {

OrientedPoints random_points(int count, unsigned seed) {
  std::mt19937 random(seed);
  const auto next = [&] { return random() / 4294967296.0f - 0.5f; };
  const auto vector = [&] { return Vector3{next(), next(), next()}; };
  OrientedPoints points;
  for (int k = 0; k < count; ++k) points.push_back({vector(), vector().normalized()});
  return points;
}

}  // namespace

TEST_CASE("the oriented tree agrees with brute force, also after its points have moved") {
  for (const int count : {1, 16, 17, 257, 5000}) {
    OrientedTree tree(random_points(count, 1));
    const OrientedPoints points = random_points(count, count == 257 ? 2 : 1);
    tree.move(points);
    for (const NormalCost cost : {NormalCost{}, NormalCost{0.1f, false}, NormalCost{0.1f, true}}) {
      for (const OrientedPoint& query : random_points(20, 3)) {
        const auto cost_of = [&](const OrientedPoint& point) {
          const float cosine = point.normal.dot(query.normal);
          return (point.position - query.position).squaredNorm() +
                 2 * cost.weight * (1 - (cost.either_side ? std::abs(cosine) : cosine));
        };
        float least = cost_of(points[0]);
        for (const OrientedPoint& point : points) least = std::min(least, cost_of(point));
        CHECK(cost_of(points[tree.nearest(query, cost)]) <= least * 1.0001f);
      }
    }
  }
}

TEST_CASE("no point of any triangle is nearer than the place that the tree finds") {
  const Mesh mesh = clean(sheet(9, 8, 0.8)).mesh;
  const TriangleTree tree(mesh);
  for (const OrientedPoint& point : random_points(20, 4)) {
    const Point query = 1.5 * point.position.cast<double>();
    const auto distance = [&](const Place& place) {
      return (interpolate(mesh, mesh.points, place) - query).norm();
    };
    const Place found = tree.nearest(query);
    CHECK(found.weights.minCoeff() >= 0);
    CHECK(found.weights.sum() == doctest::Approx(1));
    double least = distance({});
    for (int triangle = 0; triangle < static_cast<int>(mesh.triangles.size()); ++triangle) {
      for (int i = 0; i <= 8; ++i) {
        for (int j = 0; i + j <= 8; ++j)
          least = std::min(least, distance({triangle, Point(i, j, 8 - i - j) / 8}));
      }
    }
    CHECK(distance(found) <= least + 1e-12);
  }
}
