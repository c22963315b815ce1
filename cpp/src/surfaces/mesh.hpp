// The cleaned form of a surface, which all the geometry works on.
#pragma once

#include <Eigen/Geometry>
#include <array>
#include <string>
#include <vector>

#include "flexform/surfaces/surface.hpp"
#include "surfaces/job.hpp"
#include "surfaces/point_tree.hpp"

namespace flexform::surfaces {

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

struct CleanSurface {
  Mesh mesh;                   // no triangles for a point cloud
  std::vector<int> point_of;   // for each vertex of the surface; -1 if no face uses it
  std::vector<int> vertex_of;  // for each point: the first vertex that was welded into it
  Points vertices;             // every vertex of the surface, in the frame of the points
};

// Validates, welds coincident vertices and drops collapsed and repeated faces. A mesh is centred
// and scaled to unit area, a point cloud to unit root-mean-square radius.
CleanSurface clean(const Surface& surface, const Job& job);

// Throws if a surface is too small for `what`, a plural.
void require_points(int points, int needed, const std::string& what);

// Sorts the triangles, and merges those on the same corners: their weights add, up to 1.
void merge_repeated(std::vector<Triangle>& triangles, int points);

// A connected part of a mesh.
struct Piece {
  Mesh mesh;
  std::vector<int> points;  // their numbers in the whole
  double area = 0;
};

// The connected parts, largest first, less strays: the smallest, each under 2% of the area and
// together under 5%.
std::vector<Piece> main_pieces(const Mesh& mesh);

// Halves edges until they are short enough for the modes of a surface of this area, or the mesh has
// grown too large. The surface stays as it is, and its points keep their numbers.
void split_long_edges(Mesh& mesh, double area, const Job& job);

// Taubin's smoothing, which removes noise without shrinking the shape.
void smooth(Mesh& mesh, int steps, const Job& job);

// Gives a point cloud the triangles of its local Delaunay triangulations. A mesh is left alone.
void triangulate_cloud(Mesh& cloud, const Job& job);

}  // namespace flexform::surfaces
