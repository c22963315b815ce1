// Proves that no vertex beyond a geodesic radius could improve a code, without visiting them.
#pragma once

#include <vector>

#include "surfaces/mesh/geodesics.hpp"
#include "surfaces/mesh/point_tree.hpp"

namespace flexform::surfaces {

// A dual solution values the point x at |offset + slope . (x - the coded point)|. Only a point that
// is worth more than its geodesic distance can improve the code.
struct Valuation {
  double offset;
  Point slope;
};

// Geodesic distances are bounded from below by straight lines, and by the triangle inequality with
// a few landmarks. Both bounds are applied to whole nodes of a k-d tree.
class Pricing {
 public:
  Pricing(const Points& points, const Graph& graph);

  // False only if no point that the search from `source` has yet to reach can improve the code.
  bool may_improve(int source, const Valuation& valuation, const Wavefront& front) const;

 private:
  static constexpr int kLandmarks = 16;
  using Distances = Eigen::Array<float, kLandmarks, 1, Eigen::DontAlign>;

  const Points& points_;
  PointTree tree_;
  std::vector<int> component_of_;
  std::vector<Distances> distances_;     // from each landmark, by point
  std::vector<Distances> lows_, highs_;  // their range, by node
};

}  // namespace flexform::surfaces
