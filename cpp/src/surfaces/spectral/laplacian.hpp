// The cotangent Laplacian.
#pragma once

#include <array>
#include <vector>

#include "surfaces/mesh/graph.hpp"

namespace flexform::surfaces {

// Symmetric, with its off-diagonal entries on the edges of a graph.
struct GraphMatrix {
  Graph graph;
  std::vector<double> diagonal;
  std::vector<double> entries;  // by edge number
};

// A linear finite element.
struct Element {
  Element(const Mesh& mesh, const Triangle& triangle);

  std::array<Point, 3> sides;  // opposite each corner
  Point normal;                // of unit length, or shorter in a degenerate triangle
  double area;                 // never zero, and without the triangle's weight

  // The gradient of the function that is 1 at a corner and 0 at the others.
  Point gradient(int corner) const { return normal.cross(sides[corner]) / (2 * area); }
};

struct Laplacian {
  // Each bridge is a spring that joins two pieces.
  explicit Laplacian(const Mesh& mesh, const std::vector<Link>& bridges = {});

  GraphMatrix stiffness;
  std::vector<double> masses;  // a third of the area around each point
};

}  // namespace flexform::surfaces
