// From what the user has to a welded mesh of unit size.
#pragma once

#include <vector>

#include "flexform/surfaces/surface.hpp"
#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

struct CleanSurface {
  Mesh mesh;                   // no triangles for a point cloud
  std::vector<int> point_of;   // for each vertex of the surface; -1 if no face uses it
  std::vector<int> vertex_of;  // for each point: the first vertex that was welded into it
  Points vertices;             // every vertex of the surface, in the frame of the points
  Frame frame;
};

// Validates, welds coincident vertices and drops collapsed and repeated faces. A mesh is centred
// and scaled to unit area, a point cloud to unit root-mean-square radius.
CleanSurface clean(const Surface& surface);

}  // namespace flexform::surfaces
