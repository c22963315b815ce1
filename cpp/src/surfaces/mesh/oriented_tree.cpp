#include "surfaces/mesh/oriented_tree.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>

namespace flexform::surfaces {
namespace {

// Where the unused lanes lie.
constexpr float kFar = 1e15f;
constexpr float kVisited = std::numeric_limits<float>::max();

}  // namespace

struct OrientedTree::Search {
  const OrientedTree& tree;
  const OrientedPoint& query;
  float weight;
  float side;  // -1 if either side will do
  float least = kFar * kFar / 2;
  int place = 0;

  // Writes each lane's number into its lowest bits, so that a minimum also tells where it is.
  static void tag(Lanes& values) {
    std::uint32_t bits[kWidth];
    std::memcpy(bits, values.data(), sizeof bits);
    for (std::uint32_t k = 0; k < kWidth; ++k) bits[k] = (bits[k] & ~std::uint32_t{kWidth - 1}) | k;
    std::memcpy(values.data(), bits, sizeof bits);
  }

  static int lane_of(float value) {
    std::uint32_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return static_cast<int>(bits % kWidth);
  }

  void visit_leaf(int index) {
    const Leaf& leaf = tree.leaves_[index];
    const auto& [p, n] = query;
    Lanes costs = (leaf.position[0] - p[0]).square() + (leaf.position[1] - p[1]).square() +
                  (leaf.position[2] - p[2]).square();
    if (weight != 0) {
      const Lanes cosine = leaf.normal[0] * n[0] + leaf.normal[1] * n[1] + leaf.normal[2] * n[2];
      costs += (2 * weight) * (1 - cosine.max(side * cosine));
    }
    tag(costs);
    const float cost = costs.minCoeff();
    if (cost >= least) return;
    least = cost;
    place = index * kWidth + lane_of(cost);
  }

  void visit(int level, int index) {
    const Boxes& boxes = tree.levels_[level][index];
    const auto outside = [&](int axis) {
      const float x = query.position[axis];
      return (boxes.low[axis] - x).max(x - boxes.high[axis]).max(0.0f).square();
    };
    Lanes bounds = outside(0) + outside(1) + outside(2);
    tag(bounds);
    for (float bound = bounds.minCoeff(); bound < least; bound = bounds.minCoeff()) {
      const int lane = lane_of(bound);
      bounds[lane] = kVisited;
      if (level == 0) {
        visit_leaf(index * kWidth + lane);
      } else {
        visit(level - 1, index * kWidth + lane);
      }
    }
  }
};

OrientedTree::OrientedTree(const OrientedPoints& points) : order_(points.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  sort(points, 0, static_cast<int>(points.size()));
  const auto groups = [](std::size_t count) { return (count + kWidth - 1) / kWidth; };
  const Lanes far = Lanes::Constant(kFar), zero = Lanes::Zero();
  leaves_.assign(groups(points.size()), {{far, far, far}, {zero, zero, zero}});
  std::size_t count = leaves_.size();
  do {
    count = groups(count);
    levels_.emplace_back(count, Boxes{{far, far, far}, {-far, -far, -far}});
  } while (count > 1);
  move(points);
}

// Halves along the longest side, at places where a node of the tree ends.
void OrientedTree::sort(const OrientedPoints& points, int begin, int end) {
  if (end - begin <= kWidth) return;
  int node = kWidth;
  while (node * kWidth < end - begin) node *= kWidth;
  const int middle = begin + (end - begin + node - 1) / node / 2 * node;
  Eigen::AlignedBox3f box;
  for (int k = begin; k < end; ++k) box.extend(points[order_[k]].position);
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  std::nth_element(
      order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
      [&](int a, int b) { return points[a].position[axis] < points[b].position[axis]; });
  sort(points, begin, middle);
  sort(points, middle, end);
}

void OrientedTree::move(const OrientedPoints& points) {
  const int count = static_cast<int>(order_.size());
  for (int index = 0; index * kWidth < count; ++index) {
    Eigen::AlignedBox3f box;
    for (int lane = 0; lane < std::min(kWidth, count - index * kWidth); ++lane) {
      const OrientedPoint& point = points[order_[index * kWidth + lane]];
      box.extend(point.position);
      for (int axis = 0; axis < 3; ++axis) {
        leaves_[index].position[axis][lane] = point.position[axis];
        leaves_[index].normal[axis][lane] = point.normal[axis];
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      levels_[0][index / kWidth].low[axis][index % kWidth] = box.min()[axis];
      levels_[0][index / kWidth].high[axis][index % kWidth] = box.max()[axis];
    }
  }
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    for (std::size_t index = 0; index < levels_[level - 1].size(); ++index) {
      const Boxes& child = levels_[level - 1][index];
      Boxes& parent = levels_[level][index / kWidth];
      for (int axis = 0; axis < 3; ++axis) {
        parent.low[axis][index % kWidth] = child.low[axis].minCoeff();
        parent.high[axis][index % kWidth] = child.high[axis].maxCoeff();
      }
    }
  }
}

int OrientedTree::nearest(const OrientedPoint& query, const NormalCost& cost) const {
  Search search{*this, query, cost.weight, cost.either_side ? -1.0f : 1.0f};
  search.visit(static_cast<int>(levels_.size()) - 1, 0);
  return order_[search.place];
}

}  // namespace flexform::surfaces
