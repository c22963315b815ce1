#include "flexform/memory.hpp"

#include <cstdio>
#include <stdexcept>

#include "core/machine.hpp"

namespace flexform {
namespace {

std::string gigabytes(double bytes) {
  char text[64];
  std::snprintf(text, sizeof text, "%.1f GB", bytes / 1e9);
  return text;
}

}  // namespace

void require_memory(double bytes, const std::string& what) {
  const double available = available_bytes();
  if (bytes > available) {
    throw std::invalid_argument(what + " is too large for memory: it needs " + gigabytes(bytes) +
                                ", and this machine has " + gigabytes(available));
  }
}

void require_distance_matrix(std::size_t rows, std::size_t columns) {
  require_memory(
      sizeof(double) * static_cast<double>(rows) * static_cast<double>(columns),
      "a " + std::to_string(rows) + " x " + std::to_string(columns) + " distance matrix");
}

}  // namespace flexform
