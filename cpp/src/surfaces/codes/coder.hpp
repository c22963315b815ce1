// Codes the points of a clean surface, or a sample of them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "flexform/surfaces/codes.hpp"
#include "surfaces/codes/pricing.hpp"

namespace flexform::surfaces {

class Coder {
 public:
  // Both must outlive the coder.
  Coder(const Points& points, const Graph& graph) : points_(points), graph_(graph) {}

  // Codes each of the distinct points in `sample` by the others, with geodesics through all the
  // points. Rows and columns are places in `sample`. Leaves out first_copy and vertices. Advances
  // the job by `progress` in all.
  SparseCodes code(const std::vector<int>& sample, const CodeOptions& options,
                   std::size_t progress = 0) const;

 private:
  class Worker;
  // Made on first need, as many surfaces never have one.
  const Pricing& pricing() const;

  const Points& points_;
  const Graph& graph_;
  mutable std::mutex pricing_mutex_;
  mutable std::unique_ptr<const Pricing> pricing_;
};

// The edges of a mesh, or the nearest neighbours in a point cloud.
Graph coding_graph(const Mesh& mesh);

}  // namespace flexform::surfaces
