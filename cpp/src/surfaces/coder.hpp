// Codes the points of a clean surface, or a sample of them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "flexform/surfaces/codes.hpp"
#include "surfaces/pricing.hpp"

namespace flexform::surfaces {

// Fewer points lie so far apart that eq. 3 leaves their codes empty, whatever the shape.
constexpr int kLeastComparedPoints = 50;

// Throws unless `samples` is from kLeastComparedPoints to `most`.
void require_samples(int samples, int most);

class Coder {
 public:
  // Both must outlive the coder.
  Coder(const Points& points, const Graph& graph) : points_(points), graph_(graph) {}

  // Codes each of the distinct points in `sample` by the others, with geodesics through all the
  // points. Rows and columns are places in `sample`. Leaves out first_copy and vertices. Advances
  // the job by `progress` in all.
  SparseCodes code(const std::vector<int>& sample, const CodeOptions& options, const Job& job,
                   std::size_t progress = 0) const;

 private:
  class Worker;
  // Made on first need, as many surfaces never have one.
  const Pricing& pricing(const Job& job) const;

  const Points& points_;
  const Graph& graph_;
  mutable std::mutex pricing_mutex_;
  mutable std::unique_ptr<const Pricing> pricing_;
};

// The edges of a mesh, or the nearest neighbours in a point cloud.
Graph coding_graph(const Mesh& mesh, const Job& job);

// Eq. 21, for the codes of two samples.
double permuted_distance(const SparseCodes& a, const SparseCodes& b, const Indices& target_of);

}  // namespace flexform::surfaces
