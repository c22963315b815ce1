// Faults of scanning and export that hardly change a shape, but cut the paths along it.
#pragma once

#include "flexform/surfaces/spectrum.hpp"
#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

// Joins borders that run side by side a hair apart, whether or not their points pair up. Returns
// the number of points that it merged away. The others are renumbered.
int close_seams(Mesh& mesh);

// Closes each small hole by a fan to its centre. A border is a hole if the surface around it heads
// across it: the end of a tube and the edge of a sheet are not.
void fill_holes(Mesh& mesh, Repairs& repairs);

}  // namespace flexform::surfaces
