#include "surfaces/mesh/graph.hpp"

#include <algorithm>
#include <numeric>

#include "core/job.hpp"
#include "surfaces/mesh/point_tree.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kCloudNeighbours = 8;

}  // namespace

Graph::Graph(const Points& points, const std::vector<Link>& links) : starts_{0} {
  std::vector<std::size_t> ends(points.size() + 1, 0);
  for (const auto& [a, b] : links) {
    ++ends[a + 1];
    ++ends[b + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> targets(ends.back());
  for (const auto& [a, b] : links) {
    targets[ends[a]++] = b;
    targets[ends[b]++] = a;
  }
  edges_.reserve(links.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto first = targets.begin() + (i ? ends[i - 1] : 0), last = targets.begin() + ends[i];
    std::sort(first, last);
    std::for_each(first, std::unique(first, last),
                  [&](int to) { edges_.push_back({to, (points[to] - points[i]).norm()}); });
    starts_.push_back(edges_.size());
  }
}

std::size_t Graph::number(int from, int to) const {
  const Edges around = edges(from);
  return number(*std::partition_point(around.begin(), around.end(),
                                      [to](const Edge& edge) { return edge.to < to; }));
}

Graph edge_graph(const Mesh& mesh, std::vector<Link> further) {
  further.reserve(further.size() + 3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    further.insert(further.end(), {{a, b}, {b, c}, {c, a}});
  }
  return {mesh.points, further};
}

Graph neighbour_graph(const Points& points) {
  const PointTree tree(points);
  std::vector<Link> links;
  std::vector<PointTree::Neighbour> found;
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    checkpoint_sometimes(i);
    tree.nearest(points[i], kCloudNeighbours + 1, found);
    for (const auto& neighbour : found) {
      if (neighbour.second != i) links.emplace_back(i, neighbour.second);
    }
  }
  return {points, links};
}

std::vector<int> components(const Graph& graph) {
  std::vector<int> labels(graph.size(), -1), pending;
  int count = 0;
  for (int seed = 0; seed < graph.size(); ++seed) {
    if (labels[seed] >= 0) continue;
    labels[seed] = count++;
    pending.push_back(seed);
    while (!pending.empty()) {
      const int point = pending.back();
      pending.pop_back();
      for (const Edge& edge : graph.edges(point)) {
        if (labels[edge.to] >= 0) continue;
        labels[edge.to] = labels[seed];
        pending.push_back(edge.to);
      }
    }
  }
  return labels;
}

}  // namespace flexform::surfaces
