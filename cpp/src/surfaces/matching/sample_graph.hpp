// Samples that are evenly spread along a surface, and joined where they are neighbours on it. Parts
// that only touch, such as a hand and a hip, stay apart.
#pragma once

#include <vector>

#include "surfaces/mesh/graph.hpp"
#include "surfaces/mesh/oriented_tree.hpp"

namespace flexform::surfaces {

constexpr int kCoarseSamples = 300;  // for trying many starts
constexpr int kFineSamples = 1000;   // for refining the best

struct SampleGraph {
  int size() const { return static_cast<int>(nodes.size()); }

  OrientedPoints nodes;      // with outward normals
  std::vector<int> cell_of;  // for each point of the mesh: its nearest node
  Graph graph;               // joins the nodes whose cells touch
  float spacing = 0;         // the root-mean-square length of its edges
  OrientedTree tree;
  std::vector<float>
      depths{};  // of each node: its geodesic distance from the middle of the surface
  std::vector<int> outwards{};  // the nodes by depth
};

// A mesh smoothed, scaled to unit area and joined into one piece, with its samples.
struct SampledSurface {
  SampledSurface(Mesh whole, int smoothing);

  Mesh mesh;
  double scale;               // that it was multiplied by
  std::vector<Link> bridges;  // from each piece to a larger one, where they come close
  Graph graph;                // its edges and bridges
  std::vector<int> samples;   // the point of each fine node; the first are the coarse nodes
  SampleGraph coarse, fine;
};

}  // namespace flexform::surfaces
