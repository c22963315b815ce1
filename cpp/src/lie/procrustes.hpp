// The best rotation between corresponding vectors (eq. 2).
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::lie {

// `covariance` is the (n, n) sum of a_k b_k^T. Writes into `rotation`, which must be (n, n) too,
// the R in SO(n) that maximises the sum of a_k . R b_k, and returns that maximum.
double best_rotation(const Matrix& covariance, Matrix& rotation);

}  // namespace flexform::lie
