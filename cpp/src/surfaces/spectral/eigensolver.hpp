// Block Lanczos on the inverse of the shifted Laplacian, with full reorthogonalisation. A block
// finds the repeated eigenvalues of symmetric shapes, which a single vector can miss.
//
// This solver and its Cholesky factor are ours because they are 1.8 times as fast as Eigen with
// Spectra at 200,000 vertices, and can be cancelled.
#pragma once

#include "surfaces/spectral/laplacian.hpp"

namespace flexform::surfaces {

struct Modes {
  Vector values;   // ascending
  Matrix vectors;  // (points, values), orthonormal under the masses
};

// Eigenvalues that differ by less than this share are one repeated eigenvalue.
constexpr double kSameEigenvalue = 1e-7;

// The constant and the next `count` modes of a connected mesh, with any further ones that have the
// same eigenvalue as the last. A mesh has only as many modes as points.
Modes lowest_modes(const Laplacian& laplacian, int count);

}  // namespace flexform::surfaces
