// The array types of the public interface.
#pragma once

#include <Eigen/Core>

namespace flexform {

// Unaligned, so that the library and a program built with other vector flags can free each
// other's arrays. A set of points has one point a row.
using Matrix =
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign>;

// Arguments: any Eigen expression converts, and row-major doubles are not copied.
using MatrixView = Eigen::Ref<const Matrix>;
using VectorView = Eigen::Ref<const Vector>;

using Index = Eigen::Index;

}  // namespace flexform
