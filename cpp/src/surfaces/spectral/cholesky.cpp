#include "surfaces/spectral/cholesky.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/job.hpp"
#include "flexform/memory.hpp"

namespace flexform::surfaces {
namespace {

using Front = Eigen::MatrixXd;
using Row = Eigen::Matrix<double, 1, kBlockWidth>;

std::vector<int> inverse(const std::vector<int>& permutation) {
  std::vector<int> result(permutation.size());
  for (int i = 0; i < static_cast<int>(permutation.size()); ++i) result[permutation[i]] = i;
  return result;
}

std::vector<int> minimum_degree_order(const Graph& graph) {
  Eigen::SparseMatrix<float> pattern(graph.size(), graph.size());
  pattern.reserve(graph.edge_count() / 2 + graph.size());
  for (int i = 0; i < graph.size(); ++i) {
    pattern.startVec(i);
    pattern.insertBack(i, i) = 1;
    for (const Edge& edge : graph.edges(i)) {
      if (edge.to > i) pattern.insertBack(edge.to, i) = 1;
    }
  }
  pattern.finalize();
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().data(), order.indices().data() + graph.size()};
}

// The parent of each place; -1 at a root.
std::vector<int> elimination_tree(const Graph& graph, const std::vector<int>& order,
                                  const std::vector<int>& place) {
  std::vector<int> parents(graph.size(), -1), ancestors(graph.size(), -1);
  for (int column = 0; column < graph.size(); ++column) {
    for (const Edge& edge : graph.edges(order[column])) {
      for (int node = place[edge.to]; node >= 0 && node < column;) {
        const int next = std::exchange(ancestors[node], column);
        if (next < 0) parents[node] = column;
        node = next;
      }
    }
  }
  return parents;
}

// The same elimination, with each subtree in consecutive places.
std::vector<int> postorder(const std::vector<int>& order, const std::vector<int>& parents) {
  const int size = static_cast<int>(order.size());
  std::vector<int> sizes(size, 1), ends(size), result(size);
  for (int node = 0; node < size; ++node) {
    if (parents[node] >= 0) sizes[parents[node]] += sizes[node];
  }
  int free_end = size;
  for (int node = size - 1; node >= 0; --node) {
    int& end = parents[node] < 0 ? free_end : ends[parents[node]];
    ends[node] = end - 1;
    result[end - 1] = order[node];
    end -= sizes[node];
  }
  return result;
}

// Factorises the first `width` columns of the lower triangle, and updates the rest by them.
void eliminate(Front& front, Index width) {
  constexpr Index kPanel = 32, kLeastForProduct = 6, kColumnsATask = 96;
  const Index size = front.rows();
  for (Index first = 0; first < width; first += kPanel) {
    const Index end = std::min(width, first + kPanel), count = end - first;
    const Index updated_by_hand = count < kLeastForProduct ? size : end;
    for (Index k = first; k < end; ++k) {
      if (!(front(k, k) > 0)) throw std::invalid_argument("its triangles are too degenerate");
      front.col(k).tail(size - k) *= 1 / std::sqrt(front(k, k));
      for (Index j = k + 1; j < updated_by_hand; ++j) {
        front.col(j).tail(size - j) -= front(j, k) * front.col(k).tail(size - j);
      }
    }
    if (updated_by_hand == size) continue;
    const OneThread if_small(size - end <= 4 * kColumnsATask);
    parallel_ranges(size - end, kColumnsATask, [&](Index begin, Index stop, int) {
      const Index j = end + begin, columns = stop - begin;
      front.block(j, j, size - j, columns).noalias() -=
          front.block(j, first, size - j, count) *
          front.block(j, first, columns, count).transpose();
    });
  }
}

}  // namespace

Cholesky::Cholesky(const GraphMatrix& matrix) {
  const Graph& graph = matrix.graph;
  order_ = minimum_degree_order(graph);
  checkpoint();
  order_ = postorder(order_, elimination_tree(graph, order_, inverse(order_)));
  const std::vector<int> place = inverse(order_);
  find_supernodes(graph, place, elimination_tree(graph, order_, place));
  factorise(matrix, place);
}

void Cholesky::find_supernodes(const Graph& graph, const std::vector<int>& place,
                               const std::vector<int>& parents) {
  std::vector<int> open;  // supernodes whose parent is yet to come
  std::vector<int> listed_in(graph.size(), -1);
  for (int column = 0; column < graph.size(); ++column) {
    checkpoint_sometimes(column);
    std::vector<int> children;
    while (!open.empty()) {
      const Supernode& child = supernodes_[open.back()];
      if (parents[child.first + child.width - 1] != column) break;
      children.push_back(open.back());
      open.pop_back();
    }
    const Graph::Edges edges = graph.edges(order_[column]);
    const int latest = static_cast<int>(supernodes_.size()) - 1;
    const auto in_latest = [&](const Edge& edge) {
      return place[edge.to] < column || listed_in[place[edge.to]] == latest;
    };
    if (children.size() == 1 && std::all_of(edges.begin(), edges.end(), in_latest)) {
      ++supernodes_.back().width;
      open.push_back(latest);
      continue;
    }

    std::vector<int> rows{column};
    const auto list = [&](int row) {
      if (row > column && std::exchange(listed_in[row], latest + 1) <= latest) rows.push_back(row);
    };
    for (const Edge& edge : edges) list(place[edge.to]);
    for (const int child : children) {
      for (const int row : supernodes_[child].rows) list(row);
    }
    std::sort(rows.begin(), rows.end());
    supernodes_.push_back({column, 1, std::move(rows), std::move(children), {}});
    open.push_back(latest + 1);
  }
}

void Cholesky::factorise(const GraphMatrix& matrix, const std::vector<int>& place) {
  double entries = 0, largest = 0;
  for (const Supernode& node : supernodes_) {
    entries += static_cast<double>(node.rows.size()) * node.width;
    largest = std::max(largest, static_cast<double>(node.rows.size()));
  }
  require_memory(8 * (entries + 3 * largest * largest), "the factor of its Laplacian");

  std::vector<Front> fronts(supernodes_.size());
  std::vector<int> position(place.size()), targets;
  for (std::size_t index = 0; index < supernodes_.size(); ++index) {
    checkpoint_sometimes(index);
    Supernode& node = supernodes_[index];
    const int size = static_cast<int>(node.rows.size());
    for (int k = 0; k < size; ++k) position[node.rows[k]] = k;
    Front& front = fronts[index] = Front::Zero(size, size);
    for (int k = 0; k < node.width; ++k) {
      const int column = node.first + k;
      front(k, k) = matrix.diagonal[order_[column]];
      for (const Edge& edge : matrix.graph.edges(order_[column])) {
        if (place[edge.to] < column) continue;
        front(position[place[edge.to]], k) = matrix.entries[matrix.graph.number(edge)];
      }
    }
    for (const int child_index : node.children) {
      const Supernode& child = supernodes_[child_index];
      const Front update = std::move(fronts[child_index]);
      targets.clear();
      for (const int row : child.rows) targets.push_back(position[row]);
      for (Index j = child.width; j < update.cols(); ++j) {
        for (Index i = j; i < update.rows(); ++i) front(targets[i], targets[j]) += update(i, j);
      }
    }
    eliminate(front, node.width);
    node.values.assign(front.data(), front.data() + static_cast<Index>(size) * node.width);
  }
}

void Cholesky::solve(Block& block) const {
  for (const Supernode& node : supernodes_) {
    checkpoint_sometimes(&node - supernodes_.data());
    const std::size_t size = node.rows.size();
    const int* rows = node.rows.data();
    for (std::size_t k = 0; k < static_cast<std::size_t>(node.width); ++k) {
      const double* column = &node.values[k * size];
      const Row solved = block.row(rows[k]) /= column[k];
      for (std::size_t i = k + 1; i < size; ++i) block.row(rows[i]) -= column[i] * solved;
    }
  }
  for (auto node = supernodes_.rbegin(); node != supernodes_.rend(); ++node) {
    checkpoint_sometimes(node - supernodes_.rbegin());
    const std::size_t size = node->rows.size();
    const int* rows = node->rows.data();
    for (std::size_t k = node->width; k-- > 0;) {
      const double* column = &node->values[k * size];
      // Two sums, so that the additions overlap.
      Row even = block.row(rows[k]), odd = Row::Zero();
      std::size_t i = k + 1;
      for (; i + 1 < size; i += 2) {
        even -= column[i] * block.row(rows[i]);
        odd -= column[i + 1] * block.row(rows[i + 1]);
      }
      if (i < size) even -= column[i] * block.row(rows[i]);
      block.row(rows[k]) = (even + odd) / column[k];
    }
  }
}

}  // namespace flexform::surfaces
