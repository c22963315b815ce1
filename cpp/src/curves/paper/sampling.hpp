// Optimal sampling by dynamic programming (eq. 30-33).
#pragma once

#include <limits>
#include <vector>

#include "flexform/curves/options.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

struct Samplers {
  std::vector<Index> a, b;  // the chosen rows, from the first to the last
  double cost = std::numeric_limits<double>::infinity();
};

// `a` and `b` stand in the authors' frame, with 2 m + 1 rows for m motions: the even rows are the
// uniform sampler's, and a closed curve ends on its first point. Sample k may be any row within the
// window of row 2 k; the ends stay. Sampling::optimal keeps `a` uniform.
// If no samplers cost less than `bound`, the result is empty.
Samplers optimal_samplers(const Matrix& a, const Matrix& b, const PaperOptions& options,
                          double bound = std::numeric_limits<double>::infinity());

}  // namespace flexform::curves
