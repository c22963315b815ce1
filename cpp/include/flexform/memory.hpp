// A guard for results that cannot fit.
#pragma once

#include <cstddef>
#include <string>

namespace flexform {

// Throws std::invalid_argument, naming `what`, if `bytes` exceed the memory of the machine or
// container. Overcommitted allocations would otherwise succeed, and kill the process later.
void require_memory(double bytes, const std::string& what);

// The same for a matrix of doubles.
void require_distance_matrix(std::size_t rows, std::size_t columns);

}  // namespace flexform
