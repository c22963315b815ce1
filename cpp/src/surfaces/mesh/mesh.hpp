// The cleaned form of a surface, which all the geometry works on.
#pragma once

#include <Eigen/Geometry>
#include <array>
#include <string>
#include <vector>

#include "flexform/matrix.hpp"

namespace flexform::surfaces {

using Point = Eigen::Vector3d;
using Points = std::vector<Point>;

struct Triangle {
  std::array<int, 3> corners;
  // 1 in a mesh. A point cloud's triangles overlap, and each counts for a part of its area.
  double weight = 1;
};

struct Mesh {
  Points points;
  std::vector<Triangle> triangles;

  int size() const { return static_cast<int>(points.size()); }
  // Twice the area long.
  Point normal(const Triangle& triangle) const {
    const auto [a, b, c] = triangle.corners;
    return (points[b] - points[a]).cross(points[c] - points[a]);
  }
  double area(const Triangle& triangle) const {
    return triangle.weight * normal(triangle).norm() / 2;
  }
  double area() const;
};

// Throws if a surface is too small for `what`, a plural.
void require_points(int points, int needed, const std::string& what);

// Sorts the triangles, and merges those on the same corners: their weights add, up to 1.
void merge_repeated(std::vector<Triangle>& triangles, int points);

}  // namespace flexform::surfaces
