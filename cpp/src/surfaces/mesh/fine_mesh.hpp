// The form in which surfaces are aligned and matched, whether they came as meshes or point clouds.
#pragma once

#include <vector>

#include "flexform/surfaces/surface.hpp"
#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

// The main pieces of a surface, wound outwards and cut into small triangles. They are centred by
// area, of unit root-mean-square radius, and lie along their principal axes.
struct FineMesh : Mesh {
  explicit FineMesh(const Surface& surface);

  bool cloud;
  Frame frame;
  Points vertices;       // every vertex of the surface, in this frame
  int uncut_points = 0;  // how many there were before the triangles were cut; they come first
};

}  // namespace flexform::surfaces
