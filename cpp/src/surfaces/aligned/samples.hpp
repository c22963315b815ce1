// What rigid alignment keeps of a surface: evenly spread points with their normals.
#pragma once

#include <cstdint>
#include <vector>

#include "surfaces/aligned/batch.hpp"
#include "surfaces/mesh/fine_mesh.hpp"

namespace flexform::surfaces {

// The samples that are moved. They are laid on all the samples of the other surface.
constexpr int kMovedSamples = 1000;

// A sample near any point, in one look-up.
class NearestTable {
 public:
  NearestTable() = default;
  explicit NearestTable(const OrientedPoints& samples, const OrientedTree& tree);

  Eigen::Array<int, kBatchSize, 1> near(const Vectors& positions) const {
    const auto cells = [&](int axis) {
      const Lanes places = (positions.col(axis) - low_[axis]) * cells_per_unit_[axis];
      return places.max(0.0f).min(kSide - 1.0f).cast<int>().eval();
    };
    const Eigen::Array<int, kBatchSize, 1> numbers =
        (cells(0) * kSide + cells(1)) * kSide + cells(2);
    return numbers.unaryExpr([&](int number) { return int{entries_[number]}; });
  }

 private:
  static constexpr int kSide = 32;
  Eigen::Array3f low_, cells_per_unit_;
  std::vector<std::uint16_t> entries_;
};

struct RigidSamples {
  explicit RigidSamples(const FineMesh& mesh);

  int size() const { return static_cast<int>(points.size()); }

  // Farthest-point samples, so every prefix is evenly spread. The normals are means over a fixed
  // radius, so they depend on neither the resolution nor the noise. Their signs mean nothing.
  OrientedPoints points;
  // No point of the surface is much farther than the root of this from a sample.
  float squared_spacing;
  std::vector<Batch> moved;  // the first kMovedSamples, with repeats if there are fewer
  OrientedTree tree;
  NearestTable table;
};

}  // namespace flexform::surfaces
