#include "flexform/memory.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <stdexcept>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace flexform {
namespace {

double installed_bytes() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  double container_limit = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit) {
    bytes = std::min(bytes, container_limit);
  }
  return bytes;
#endif
}

std::string gigabytes(double bytes) {
  char text[64];
  std::snprintf(text, sizeof text, "%.1f GB", bytes / 1e9);
  return text;
}

}  // namespace

void require_memory(double bytes, const std::string& what) {
  static const double installed = installed_bytes();
  if (bytes > installed) {
    throw std::invalid_argument(what + " is too large for memory: it needs " + gigabytes(bytes) +
                                ", and this machine has " + gigabytes(installed));
  }
}

void require_distance_matrix(std::size_t rows, std::size_t columns) {
  require_memory(
      sizeof(double) * static_cast<double>(rows) * static_cast<double>(columns),
      "a " + std::to_string(rows) + " x " + std::to_string(columns) + " distance matrix");
}

}  // namespace flexform
