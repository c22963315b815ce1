// Triangles for a point cloud: each point's fan in the Delaunay triangulation of its tangent
// plane, after Sharp and Crane, "A Laplacian for Nonmanifold Triangle Meshes" (2020). The fans need
// not agree, as the Laplacian takes any weighted set of triangles.
#pragma once

#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

// Gives a point cloud the triangles of its local Delaunay triangulations. A mesh is left alone.
void triangulate_cloud(Mesh& cloud);

}  // namespace flexform::surfaces
