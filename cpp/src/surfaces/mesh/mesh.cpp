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

Points Mesh::point_normals() const {
  Points normals(points.size(), Point::Zero());
  for (const Triangle& triangle : triangles) {
    const Point weighted = triangle.weight * normal(triangle);
    for (const int corner : triangle.corners) normals[corner] += weighted;
  }
  return normals;
}

void Mesh::append(const Mesh& other) {
  for (Triangle triangle : other.triangles) {
    for (int& corner : triangle.corners) corner += size();
    triangles.push_back(triangle);
  }
  points.insert(points.end(), other.points.begin(), other.points.end());
}

Points Frame::rows_to_local(const MatrixView& rows) const {
  Points points;
  for (Index k = 0; k < rows.rows(); ++k) points.push_back(to_local(rows.row(k).transpose()));
  return points;
}

Matrix Frame::to_user(const Points& points) const {
  Matrix rows(points.size(), 3);
  for (Index k = 0; k < rows.rows(); ++k) rows.row(k) = centre + size * (axes * points[k]);
  return rows;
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

void drop_collapsed_and_repeated(Mesh& mesh) {
  const auto is_collapsed = [](const Triangle& triangle) {
    const auto [a, b, c] = triangle.corners;
    return a == b || b == c || c == a;
  };
  auto& triangles = mesh.triangles;
  triangles.erase(std::remove_if(triangles.begin(), triangles.end(), is_collapsed),
                  triangles.end());
  merge_repeated(triangles, mesh.size());
}

void renumber(Mesh& mesh, const std::vector<int>& numbers) {
  Points merged(*std::max_element(numbers.begin(), numbers.end()) + 1, Point::Zero());
  std::vector<int> copies(merged.size(), 0);
  for (int i = 0; i < mesh.size(); ++i) {
    if (const int to = numbers[i]; to >= 0) {
      merged[to] += (mesh.points[i] - merged[to]) / ++copies[to];
    }
  }
  mesh.points = std::move(merged);
  for (Triangle& triangle : mesh.triangles) {
    for (int& corner : triangle.corners) corner = numbers[corner];
  }
}

}  // namespace flexform::surfaces
