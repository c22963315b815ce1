// The best rotation between corresponding vectors (eq. 2).
#pragma once

namespace flexform::lie {

// Given the n x n sum of a_k b_k^T, writes the R in SO(n) that maximises the sum of a_k . R b_k,
// and returns that maximum. Both matrices are row-major.
double best_rotation(const double* covariance, int n, double* rotation);

}  // namespace flexform::lie
