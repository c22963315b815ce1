// Taubin's smoothing, which removes noise without shrinking the shape.
#pragma once

#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

void smooth(Mesh& mesh, int steps);

}  // namespace flexform::surfaces
