// Eq. 28-30: the paper's search for the permutation of eq. 27.
#pragma once

#include "flexform/surfaces/codes.hpp"
#include "surfaces/dense.hpp"

namespace flexform::surfaces {

// The transpose of Q in C = QR (eq. 28), with no negative entry on the diagonal of R.
FloatMatrix transposed_q(const SparseCodes& codes);

// Eq. 30, for each point of a (rows) and of b (columns).
FloatMatrix edge_weights(const SparseCodes& a, const FloatMatrix& transposed_q_a,
                         const SparseCodes& b, const FloatMatrix& transposed_q_b);

// Each row takes its cheapest free column; then pairs swap for as long as that lowers the cost.
Indices greedy_matching(const FloatMatrix& weights);

}  // namespace flexform::surfaces
