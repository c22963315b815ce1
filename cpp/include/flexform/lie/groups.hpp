// Rotations, SO(n), and rigid motions, SE(n), for n >= 2 (section 3.1).
//
// Every argument is a stack: square matrices, one under another, so a single matrix is a stack of
// one. A motion is a homogeneous matrix of n + 1 rows (eq. 12). Two stacks pair up entry by entry,
// and must be equally tall. A matrix that is not in its group, to 1e-5, throws
// std::invalid_argument. At a half turn the logarithm and the geodesic are one of several.
#pragma once

#include <vector>

#include "flexform/matrix.hpp"

namespace flexform::lie {

// A local minimum of eq. 37. It is the only one if the rotations lie within a quarter turn of it.
struct Mean {
  Matrix matrix;
  bool converged = false;
};

namespace so {

// To skew matrices with angles in [-pi, pi], and back.
Matrix log(MatrixView rotations);
Matrix exp(MatrixView skews);
// Eq. 13, at one time for each pair.
Matrix geodesic(MatrixView a, MatrixView b, VectorView times);
// The Frobenius norm of log(a^T b): sqrt(2) times the angle, in the plane and in space.
Vector distance(MatrixView a, MatrixView b);
// No weights means equal weights.
Mean mean(MatrixView rotations, const std::vector<double>& weights = {});

}  // namespace so

namespace se {

// The matrix logarithm and exponential. exp(t log(g)) is a screw motion, not the geodesic.
Matrix log(MatrixView motions);
Matrix exp(MatrixView twists);
// Eq. 15: the rotation turns evenly, and the translation moves on a straight line.
Matrix geodesic(MatrixView a, MatrixView b, VectorView times);
// Eq. 18.
Vector distance(MatrixView a, MatrixView b);
Mean mean(MatrixView motions, const std::vector<double>& weights = {});

Matrix inverse(MatrixView motions);
Matrix product(MatrixView a, MatrixView b);
// Throws what the functions above would throw for these motions.
void check(MatrixView motions);

}  // namespace se
}  // namespace flexform::lie
