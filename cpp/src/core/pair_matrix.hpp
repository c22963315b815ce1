// The matrix of distances between two lists of shapes, as one job.
#pragma once

#include <cstddef>
#include <functional>

#include "flexform/execution.hpp"
#include "flexform/matrix.hpp"

namespace flexform {

struct PairLayout {
  std::size_t rows = 0, columns = 0;
  // Rows and columns are the same shapes, and the distance is symmetric. Only the pairs i < j are
  // computed, and the diagonal is zero.
  bool triangle = false;
  // Enough pairs to outweigh starting a thread.
  std::size_t least_batch = 1;
};

using PairDistance = std::function<double(std::size_t row, std::size_t column)>;

// Each worker calls `make_distance` once, so the function that it returns may own scratch space.
// Throws std::invalid_argument if the matrix cannot fit in memory.
Matrix pair_matrix(const PairLayout& layout, const Execution& execution,
                   const std::function<PairDistance()>& make_distance);

}  // namespace flexform
