// A mesh or point cloud, as the user has it.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::surfaces {

using Faces =
    Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
using Indices = Eigen::Matrix<int, Eigen::Dynamic, 1, Eigen::DontAlign>;

// Holes, several components, non-manifold edges, degenerate faces and repeated or unused vertices
// are all accepted. Vertex numbers in results are rows of `vertices`.
struct Surface {
  Matrix vertices;  // (n, 3)
  Faces faces;      // one polygon a row, numbered from 0; no rows for a point cloud
};

constexpr Index kMaxVertices = 20'000'000;

// Throws std::invalid_argument for a wrong layout, a NaN or an index out of range. Every function
// that takes a Surface does this itself.
void validate(const Surface& surface);

// Cuts polygons into fans of triangles. They are given a row each, or as their sizes and all their
// corners in turn. One of fewer than three corners gives none.
Faces triangulate(const Faces& polygons);
Faces triangulate(const Indices& sizes, const Indices& corners);

}  // namespace flexform::surfaces
