// Nearest neighbours among points with normals: the inner loop of every registration. The tree is
// sixteen wide, so that a node is a few vector operations, and it follows its points as they move.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace flexform::surfaces {

using Vector3 = Eigen::Vector3f;

struct OrientedPoint {
  Vector3 position, normal;
};
using OrientedPoints = std::vector<OrientedPoint>;

// Two points cost their squared distance, plus `weight` times the squared difference of normals.
struct NormalCost {
  float weight = 0;
  // A normal and its opposite are the same, as on a surface whose outside is not known.
  bool either_side = false;
};

class OrientedTree {
 public:
  OrientedTree() = default;
  // There must be at least one point.
  explicit OrientedTree(const OrientedPoints& points);

  // The same points, elsewhere. Searches stay exact, and are fast while neighbours stay together.
  void move(const OrientedPoints& points);

  // The point of least cost.
  int nearest(const OrientedPoint& query, const NormalCost& cost) const;

 private:
  static constexpr int kWidth = 16;
  using Lanes = Eigen::Array<float, kWidth, 1>;
  struct Leaf {
    Lanes position[3], normal[3];
  };
  struct Boxes {
    Lanes low[3], high[3];
  };
  struct Search;

  void sort(const OrientedPoints& points, int begin, int end);

  std::vector<int> order_;
  std::vector<Leaf> leaves_;
  std::vector<std::vector<Boxes>> levels_;  // around the leaves first, up to the root
};

}  // namespace flexform::surfaces
