// Geodesic distances, as shortest paths along edges.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "surfaces/mesh.hpp"

namespace flexform::surfaces {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Link = std::pair<int, int>;

struct Edge {
  int to;
  double length;
};

class Graph {
 public:
  struct Edges {
    const Edge *first, *last;
    const Edge* begin() const { return first; }
    const Edge* end() const { return last; }
    int size() const { return static_cast<int>(last - first); }
  };

  Graph() = default;
  // Links are undirected, and may repeat.
  Graph(const Points& points, const std::vector<Link>& links);

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  // Sorted by the point that they lead to.
  Edges edges(int point) const {
    return {edges_.data() + starts_[point], edges_.data() + starts_[point + 1]};
  }
  std::size_t edge_count() const { return edges_.size(); }
  // Edges have numbers, for tables of values beside the graph.
  std::size_t number(const Edge& edge) const { return &edge - edges_.data(); }
  std::size_t number(int from, int to) const;

 private:
  std::vector<std::size_t> starts_;
  std::vector<Edge> edges_;
};

Graph edge_graph(const Mesh& mesh, std::vector<Link> further = {});

// Links each point to its 8 nearest.
Graph neighbour_graph(const Points& points, const Job& job);

// The number of each point's connected component.
std::vector<int> components(const Graph& graph);

// Dijkstra's search, one point at a time. A restart costs only as much as the last search did.
class Wavefront {
 public:
  explicit Wavefront(const Graph& graph) : graph_(graph), distances_(graph.size(), kInfinity) {}

  void restart(int source);
  // Keeps the distances so far, and so reaches only the points that are nearer to this source.
  void add_source(int source);
  // No point that next() has yet to return is nearer than this; infinite when there is none.
  double radius() const { return heap_.empty() ? kInfinity : heap_.front().first; }
  // The nearest remaining point. Requires a finite radius().
  int next();
  // Reaches every remaining point.
  const std::vector<double>& finish();
  const std::vector<double>& distances() const { return distances_; }

 private:
  void reach(int point, double distance);

  const Graph& graph_;
  std::vector<double> distances_;
  std::vector<int> touched_;
  std::vector<std::pair<double, int>> heap_;
};

// Farthest-point samples, from the point farthest from the origin. Every prefix is evenly spread,
// and on a generic mesh depends on neither the order of the points nor their pose.
class FarthestPoints {
 public:
  FarthestPoints(const Points& points, const Graph& graph);

  // Adds samples until there are `count`, or no point is left.
  const std::vector<int>& extend(int count, const Job& job);
  // For each point: the place of its nearest sample so far.
  const std::vector<int>& cell_of() const { return cell_of_; }

 private:
  const Points& points_;
  Wavefront front_;
  std::vector<int> samples_, cell_of_;
  // The farthest point of each block, looked for again only when a new sample has come near it.
  std::vector<int> leaders_;
};

}  // namespace flexform::surfaces
