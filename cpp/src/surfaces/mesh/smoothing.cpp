#include "surfaces/mesh/smoothing.hpp"

#include "core/job.hpp"
#include "surfaces/mesh/graph.hpp"

namespace flexform::surfaces {
namespace {

// Taubin's lambda and mu.
constexpr double kShrinking = 0.5, kSwelling = -0.53;

}  // namespace

void smooth(Mesh& mesh, int steps) {
  if (steps == 0) return;
  const Graph graph = edge_graph(mesh);
  Points moved(mesh.points.size());
  for (int pass = 0; pass < 2 * steps; ++pass) {
    checkpoint();
    const double rate = pass % 2 == 0 ? kShrinking : kSwelling;
    for (int i = 0; i < mesh.size(); ++i) {
      Point pull = Point::Zero();
      for (const Edge& edge : graph.edges(i)) pull += mesh.points[edge.to] - mesh.points[i];
      moved[i] = mesh.points[i] + pull * (rate / graph.edges(i).size());
    }
    mesh.points.swap(moved);
  }
}

}  // namespace flexform::surfaces
