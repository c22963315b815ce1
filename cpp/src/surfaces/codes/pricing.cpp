#include "surfaces/codes/pricing.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"

namespace flexform::surfaces {
namespace {

// Stands for an infinite distance, so that two of them differ by zero.
constexpr float kUnreachable = 1e30f;

}  // namespace

Pricing::Pricing(const Points& points, const Graph& graph)
    : points_(points),
      tree_(points),
      component_of_(components(graph)),
      distances_(points.size(), Distances::Zero()) {
  const std::vector<int> landmarks = FarthestPoints(points, graph).extend(kLandmarks);
  parallel_for(landmarks.size(), [&](std::size_t k, int) {
    Wavefront front(graph);
    front.restart(landmarks[k]);
    const std::vector<double>& distances = front.finish();
    for (std::size_t i = 0; i < points.size(); ++i) {
      distances_[i][k] = static_cast<float>(std::min<double>(distances[i], kUnreachable));
    }
  });

  const auto& nodes = tree_.nodes();
  lows_.assign(nodes.size(), Distances::Constant(kUnreachable));
  highs_.assign(nodes.size(), Distances::Zero());
  for (std::size_t index = nodes.size(); index-- > 0;) {
    if (const int right = nodes[index].right) {
      lows_[index] = lows_[index + 1].min(lows_[right]);
      highs_[index] = highs_[index + 1].max(highs_[right]);
      continue;
    }
    for (int k = nodes[index].begin; k < nodes[index].end; ++k) {
      lows_[index] = lows_[index].min(distances_[tree_.order()[k]]);
      highs_[index] = highs_[index].max(distances_[tree_.order()[k]]);
    }
  }
}

bool Pricing::may_improve(int source, const Valuation& valuation, const Wavefront& front) const {
  const Point& here = points_[source];
  const double radius = front.radius();
  // Widened by more than the rounding to single precision.
  const Distances above = distances_[source] * (1 + 1e-6f),
                  below = distances_[source] * (1 - 1e-6f);
  const auto worth_more = [&](double worth, double squared_line, const Distances& low,
                              const Distances& high) {
    return worth > radius && worth * worth > squared_line &&
           worth > (low - above).max(below - high).maxCoeff() * (1 - 1e-6);
  };
  bool found = false;
  tree_.search(
      here,
      [&](int index) {
        const PointTree::Node& node = tree_.nodes()[index];
        const double worth =
            std::abs(valuation.offset + valuation.slope.dot((node.low + node.high) / 2 - here)) +
            valuation.slope.cwiseAbs().dot(node.high - node.low) / 2;
        return !found &&
               worth_more(worth, node.squared_distance(here), lows_[index], highs_[index]);
      },
      [&](int point) {
        if (found || front.distances()[point] < radius) return;
        const Point offset = points_[point] - here;
        const double worth = std::abs(valuation.offset + valuation.slope.dot(offset));
        found = worth_more(worth, offset.squaredNorm(), distances_[point], distances_[point]) &&
                component_of_[point] == component_of_[source];
      });
  return found;
}

}  // namespace flexform::surfaces
