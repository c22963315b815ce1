// The cotangent Laplacian and its lowest modes.
#pragma once

#include <vector>

#include "surfaces/graph.hpp"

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

struct Modes {
  Vector values;   // ascending
  Matrix vectors;  // (points, values), orthonormal under the masses
};

// Eigenvalues that differ by less than this share are one repeated eigenvalue.
constexpr double kSameEigenvalue = 1e-7;

// The constant and the next `count` modes of a connected mesh, with any further ones that have the
// same eigenvalue as the last. A mesh has only as many modes as points.
Modes lowest_modes(const Laplacian& laplacian, int count, const Job& job);

}  // namespace flexform::surfaces
