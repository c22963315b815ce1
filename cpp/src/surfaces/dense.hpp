// Eigen's heavy templates, compiled once.
#pragma once

#include <vector>

#include "flexform/matrix.hpp"

namespace flexform::surfaces {

using FloatMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using FloatView = Eigen::Ref<const FloatMatrix>;

struct Eigenpairs {
  Vector values;   // ascending
  Matrix vectors;  // one a column
};

// Reads the lower triangle.
Eigenpairs symmetric_eigenpairs(const MatrixView& matrix);

// Of the pair (a, b), for a positive definite b. The vectors are orthonormal under b.
Eigenpairs generalised_eigenpairs(const MatrixView& a, const MatrixView& b);

Matrix product(const MatrixView& a, const MatrixView& b);
Matrix transposed_product(const MatrixView& a, const MatrixView& b);  // a'b

FloatMatrix float_product(const FloatView& a, const FloatView& b);
FloatMatrix transposed_float_product(const FloatView& a, const FloatView& b);  // a'b

// The X in A X = B, for a positive definite A.
Matrix solve_positive(const MatrixView& a, const MatrixView& b);

// For each row of `queries`, the nearest row of `rows`.
std::vector<int> nearest_rows(const FloatView& rows, const FloatView& queries);

}  // namespace flexform::surfaces
