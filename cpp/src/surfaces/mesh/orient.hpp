// A consistent winding for a mesh that comes without one.
#pragma once

#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

// Winds all triangles the same way round, with their normals outwards.
void orient(Mesh& mesh, bool cloud);

}  // namespace flexform::surfaces
