// Small surfaces for the tests.
#pragma once

#include <random>

#include "flexform/surfaces/surface.hpp"

namespace flexform::surfaces {

// A rough sheet of quads.
inline Surface sheet(int rows, int columns, double roughness) {
  std::mt19937 random(1);
  const auto noise = [&] { return roughness * (random() / 4294967296.0 - 0.5); };
  Surface surface{Matrix(rows * columns, 3), Faces((rows - 1) * (columns - 1), 4)};
  for (int i = 0, face = 0; i < rows * columns; ++i) {
    surface.vertices.row(i) << i / columns + noise(), i % columns + noise(), noise();
    if (i / columns + 1 < rows && i % columns + 1 < columns) {
      surface.faces.row(face++) << i, i + columns, i + columns + 1, i + 1;
    }
  }
  return surface;
}

// Turned, scaled and moved, with its vertices in reverse order.
inline Surface disguised(const Surface& surface) {
  Eigen::Matrix3d turn;
  turn << 1, 2, 2, 2, 1, -2, -2, 2, -1;
  const int last = static_cast<int>(surface.vertices.rows()) - 1;
  return {surface.vertices.lazyProduct(turn).colwise().reverse().array() + 7,
          last - surface.faces.array()};
}

}  // namespace flexform::surfaces
