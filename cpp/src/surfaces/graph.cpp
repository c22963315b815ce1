#include "surfaces/graph.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace flexform::surfaces {
namespace {

constexpr std::size_t kCloudNeighbours = 8;
constexpr int kBlock = 64;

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

Graph neighbour_graph(const Points& points, const Job& job) {
  const PointTree tree(points, job);
  std::vector<Link> links;
  std::vector<PointTree::Neighbour> found;
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    job.check();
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

void Wavefront::restart(int source) {
  for (const int point : touched_) distances_[point] = kInfinity;
  touched_.clear();
  add_source(source);
}

void Wavefront::add_source(int source) {
  heap_.clear();
  reach(source, 0);
}

void Wavefront::reach(int point, double distance) {
  if (distances_[point] == kInfinity) touched_.push_back(point);
  distances_[point] = distance;
  heap_.emplace_back(distance, point);
  std::push_heap(heap_.begin(), heap_.end(),
                 [](const auto& a, const auto& b) { return a.first > b.first; });
}

int Wavefront::next() {
  const auto [distance, point] = heap_.front();
  for (const Edge& edge : graph_.edges(point)) {
    if (distance + edge.length < distances_[edge.to]) reach(edge.to, distance + edge.length);
  }
  // The point is still on top, as edges have positive lengths. Outdated entries go with it.
  do {
    std::pop_heap(heap_.begin(), heap_.end(),
                  [](const auto& a, const auto& b) { return a.first > b.first; });
    heap_.pop_back();
  } while (!heap_.empty() && heap_.front().first > distances_[heap_.front().second]);
  return point;
}

const std::vector<double>& Wavefront::finish() {
  while (!heap_.empty()) next();
  return distances_;
}

FarthestPoints::FarthestPoints(const Points& points, const Graph& graph)
    : points_(points),
      front_(graph),
      cell_of_(points.size(), 0),
      leaders_((points.size() + kBlock - 1) / kBlock, -1) {}

const std::vector<int>& FarthestPoints::extend(int count, const Job& job) {
  const int size = static_cast<int>(points_.size());
  // Among points that no sample reaches yet, the one farthest from the origin comes first.
  const auto remoteness = [&](int point) {
    const double distance = front_.distances()[point];
    return std::pair(distance, distance == kInfinity ? points_[point].squaredNorm() : 0.0);
  };
  const auto nearer = [&](int a, int b) { return remoteness(a) < remoteness(b); };
  for (int place = static_cast<int>(samples_.size()); place < std::min(count, size); ++place) {
    job.check();
    for (int block = 0; block < static_cast<int>(leaders_.size()); ++block) {
      if (leaders_[block] >= 0) continue;
      leaders_[block] = block * kBlock;
      for (int i = block * kBlock; i < std::min(size, (block + 1) * kBlock); ++i) {
        if (nearer(leaders_[block], i)) leaders_[block] = i;
      }
    }
    samples_.push_back(*std::max_element(leaders_.begin(), leaders_.end(), nearer));
    front_.add_source(samples_.back());
    while (front_.radius() < kInfinity) {
      const int point = front_.next();
      cell_of_[point] = place;
      if (leaders_[point / kBlock] == point) leaders_[point / kBlock] = -1;
    }
  }
  return samples_;
}

}  // namespace flexform::surfaces
