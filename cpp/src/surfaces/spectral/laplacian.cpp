#include "surfaces/spectral/laplacian.hpp"

#include <algorithm>

namespace flexform::surfaces {
namespace {

// A floor under the area, as a share of the longest side squared. A flat triangle then ties its
// corners together stiffly, as a sliver would, and the matrix stays positive semi-definite.
constexpr double kThinnest = 1e-6;

}  // namespace

Element::Element(const Mesh& mesh, const Triangle& triangle) {
  double longest = 1e-16;
  for (int k = 0; k < 3; ++k) {
    sides[k] =
        mesh.points[triangle.corners[(k + 2) % 3]] - mesh.points[triangle.corners[(k + 1) % 3]];
    longest = std::max(longest, sides[k].squaredNorm());
  }
  normal = mesh.normal(triangle);
  area = std::max(normal.norm() / 2, kThinnest * longest);
  normal /= 2 * area;
}

Laplacian::Laplacian(const Mesh& mesh, const std::vector<Link>& bridges) : masses(mesh.size(), 0) {
  stiffness.graph = edge_graph(mesh, bridges);
  stiffness.diagonal.assign(mesh.size(), 0);
  stiffness.entries.assign(stiffness.graph.edge_count(), 0);
  const auto add_spring = [&](int a, int b, double weight) {
    stiffness.entries[stiffness.graph.number(a, b)] -= weight;
    stiffness.entries[stiffness.graph.number(b, a)] -= weight;
    stiffness.diagonal[a] += weight;
    stiffness.diagonal[b] += weight;
  };
  for (const Triangle& triangle : mesh.triangles) {
    const Element element(mesh, triangle);
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const double half_cotangent = -element.sides[a].dot(element.sides[b]) / (4 * element.area);
      add_spring(triangle.corners[a], triangle.corners[b], triangle.weight * half_cotangent);
      masses[triangle.corners[a]] += triangle.weight * element.area / 3;
    }
  }
  for (const auto& [a, b] : bridges) add_spring(a, b, 1);
}

}  // namespace flexform::surfaces
