#include "surfaces/mesh/mesh.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace flexform::surfaces {

double Mesh::area() const {
  double sum = 0;
  for (const Triangle& triangle : triangles) sum += area(triangle);
  return sum;
}

void require_points(int points, int needed, const std::string& what) {
  if (points >= needed) return;
  throw std::invalid_argument("it is too small: it has " + std::to_string(points) +
                              " distinct vertices, and " + what + " need " +
                              std::to_string(needed));
}

void merge_repeated(std::vector<Triangle>& triangles, int points) {
  const auto key = [](const Triangle& triangle) {
    const auto [a, b, c] = triangle.corners;
    const int low = std::min({a, b, c}), high = std::max({a, b, c});
    return std::array<int, 3>{low, a + b + c - low - high, high};
  };
  std::vector<std::size_t> ends(points + 1, 0);
  for (const Triangle& triangle : triangles) ++ends[key(triangle)[0] + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Triangle> sorted(triangles.size());
  for (const Triangle& triangle : triangles) sorted[ends[key(triangle)[0]]++] = triangle;
  for (int point = 0; point < points; ++point) {
    std::sort(sorted.begin() + (point ? ends[point - 1] : 0), sorted.begin() + ends[point],
              [&](const Triangle& a, const Triangle& b) { return key(a) < key(b); });
  }
  triangles.clear();
  for (const Triangle& triangle : sorted) {
    if (!triangles.empty() && key(triangles.back()) == key(triangle)) {
      triangles.back().weight = std::min(1.0, triangles.back().weight + triangle.weight);
    } else {
      triangles.push_back(triangle);
    }
  }
}

}  // namespace flexform::surfaces
