// From what the user has to a welded mesh of unit size.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>

#include "surfaces/mesh.hpp"

namespace flexform::surfaces {
namespace {

// Of the square root of the area: above the rounding of single precision, below any real edge.
constexpr double kWeldDistance = 1e-6;

std::vector<Triangle> fan_triangles(const Faces& faces) {
  std::vector<Triangle> triangles;
  for (Index face = 0; face < faces.rows(); ++face) {
    for (Index k = 2; k < faces.cols(); ++k) {
      triangles.push_back({{faces(face, 0), faces(face, k - 1), faces(face, k)}});
    }
  }
  return triangles;
}

bool is_collapsed(const Triangle& triangle) {
  const auto [a, b, c] = triangle.corners;
  return a == b || b == c || c == a;
}

// Numbers the points that the triangles use, in order; the others get -1.
std::vector<int> number_used(const std::vector<Triangle>& triangles, std::size_t points) {
  std::vector<int> numbers(points, triangles.empty() ? 0 : -1);
  for (const Triangle& triangle : triangles) {
    for (const int corner : triangle.corners) numbers[corner] = 0;
  }
  int next = 0;
  for (int& number : numbers) number = number < 0 ? -1 : next++;
  return numbers;
}

// Moves point i to numbers[i], or drops it for -1. Points that meet are averaged.
void renumber(CleanSurface& surface, const std::vector<int>& numbers) {
  Mesh& mesh = surface.mesh;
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
  for (int& point : surface.point_of) point = point < 0 ? -1 : numbers[point];
}

void move_and_scale(CleanSurface& surface, const Point& centre, double size) {
  for (Point& point : surface.mesh.points) point = (point - centre) / size;
  for (Point& vertex : surface.vertices) vertex = (vertex - centre) / size;
}

// Comes first, so that no square overflows or vanishes whatever the units.
void fit_unit_box(CleanSurface& surface) {
  Point low = surface.mesh.points[0], high = low;
  for (const Point& point : surface.mesh.points) {
    low = low.cwiseMin(point);
    high = high.cwiseMax(point);
  }
  const double size = (high / 2 - low / 2).maxCoeff();
  if (size == 0) throw std::invalid_argument("all its vertices coincide");
  move_and_scale(surface, low / 2 + high / 2, size);
}

void normalise(CleanSurface& surface, bool cloud) {
  const Mesh& mesh = surface.mesh;
  Point centre = Point::Zero();
  double squared_size = 0;
  if (cloud) {
    for (const Point& point : mesh.points) centre += point / mesh.size();
    for (const Point& point : mesh.points) squared_size += (point - centre).squaredNorm();
    squared_size /= mesh.size();
  } else {
    for (const Triangle& triangle : mesh.triangles) {
      const double area = mesh.area(triangle);
      squared_size += area;
      for (const int corner : triangle.corners) centre += mesh.points[corner] * (area / 3);
    }
    if (squared_size < 1e-13) throw std::invalid_argument("its faces have no area");
    centre /= squared_size;
  }
  move_and_scale(surface, centre, std::sqrt(squared_size));
}

// Numbered in the tree's order, so that neighbours on the surface are neighbours in memory.
std::vector<int> number_welded(const Points& points, const Job& job) {
  const PointTree tree(points, job);
  const double limit = kWeldDistance * kWeldDistance;
  std::vector<int> numbers(points.size(), -1);
  int next = 0;
  for (const int first : tree.order()) {
    if (numbers[first] >= 0) continue;
    job.check();
    const Point& here = points[first];
    tree.search(
        here, [&](int node) { return tree.nodes()[node].squared_distance(here) <= limit; },
        [&](int other) {
          if (numbers[other] < 0 && (points[other] - here).squaredNorm() <= limit) {
            numbers[other] = next;
          }
        });
    ++next;
  }
  return numbers;
}

}  // namespace

void validate(const Surface& surface) {
  using std::to_string;
  const auto& [vertices, faces] = surface;
  const Index count = vertices.rows();
  if (vertices.cols() != 3) {
    throw std::invalid_argument("its vertices must have 3 coordinates, not " +
                                to_string(vertices.cols()));
  }
  if (count < 3 || count > kMaxVertices) {
    throw std::invalid_argument("it has " + to_string(count) + " vertices; a surface needs 3 to " +
                                to_string(kMaxVertices));
  }
  for (Index i = 0; i < count; ++i) {
    if (!vertices.row(i).allFinite()) {
      throw std::invalid_argument("vertex " + to_string(i) + " is NaN or infinite");
    }
  }
  if (faces.rows() == 0) return;
  if (faces.cols() < 3) {
    throw std::invalid_argument("its faces must have at least 3 corners, not " +
                                to_string(faces.cols()));
  }
  for (Index k = 0; k < faces.size(); ++k) {
    const int corner = faces.data()[k];
    if (corner >= 0 && corner < count) continue;
    const bool from_one = faces.minCoeff() == 1 && faces.maxCoeff() == count;
    throw std::invalid_argument("face " + to_string(k / faces.cols()) + " has the vertex index " +
                                to_string(corner) + ", out of the range 0 to " +
                                to_string(count - 1) +
                                (from_one ? "; the faces seem to count from 1" : ""));
  }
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

CleanSurface clean(const Surface& surface, const Job& job) {
  validate(surface);
  const bool cloud = surface.faces.rows() == 0;
  const int count = static_cast<int>(surface.vertices.rows());
  CleanSurface result;
  Mesh& mesh = result.mesh;
  for (int i = 0; i < count; ++i) result.vertices.push_back(surface.vertices.row(i).transpose());
  mesh = {result.vertices, fan_triangles(surface.faces)};
  result.point_of.resize(count);
  std::iota(result.point_of.begin(), result.point_of.end(), 0);

  renumber(result, number_used(mesh.triangles, count));
  fit_unit_box(result);
  normalise(result, cloud);
  renumber(result, number_welded(mesh.points, job));
  auto& triangles = mesh.triangles;
  triangles.erase(std::remove_if(triangles.begin(), triangles.end(), is_collapsed),
                  triangles.end());
  merge_repeated(triangles, mesh.size());
  job.check();
  renumber(result, number_used(triangles, mesh.size()));
  normalise(result, cloud);

  result.vertex_of.resize(mesh.size());
  for (int i = count - 1; i >= 0; --i) {
    if (result.point_of[i] >= 0) result.vertex_of[result.point_of[i]] = i;
  }
  return result;
}

}  // namespace flexform::surfaces
