// Eq. 27 needs a permutation between equally many points. Evenly spread samples of one surface and
// their images on the other are such a pair, whatever the two meshes are.
#include <algorithm>
#include <numeric>

#include "core/pair_matrix.hpp"
#include "surfaces/codes/distance.hpp"
#include "surfaces/matching/intrinsic.hpp"

namespace flexform::surfaces {
namespace {

using Data = MatchModel::Data;

// Moves each image that is already taken to the nearest free point.
void make_distinct(const Graph& graph, std::vector<int>& images) {
  std::vector<char> taken(graph.size(), 0);
  Wavefront front(graph);
  for (int& image : images) {
    front.restart(image);
    while (taken[image]) image = front.next();
    taken[image] = 1;
  }
}

double distance(const Data& a, const Data& b, int samples, const CodeOptions& options) {
  if (&a == &b) return 0;
  if (b.eigenvalues.sum() < a.eigenvalues.sum()) return distance(b, a, samples, options);
  const std::size_t count = std::min({std::size_t(samples), a.samples.size(), b.samples.size()});
  std::vector<int> images = match_samples(a, b).images;
  images.resize(count);
  make_distinct(b.graph, images);
  Indices identity(count);
  std::iota(identity.begin(), identity.end(), 0);
  const std::vector<int> sources(a.samples.begin(), a.samples.begin() + count);
  const SparseCodes codes_a = a.coder->code(sources, options);
  const SparseCodes codes_b = b.coder->code(images, options);
  return permuted_distance(codes_a, codes_b, identity) / count;
}

}  // namespace

Matrix matched_code_distances(const std::vector<MatchModel>& rows,
                              const std::vector<MatchModel>* columns, int samples,
                              const CodeOptions& options, const Execution& execution) {
  validate(options);
  require_samples(samples, kMaxCodeSamples);
  const std::vector<MatchModel>& others = columns ? *columns : rows;
  const auto between = [&](std::size_t i, std::size_t j) {
    return distance(rows[i].data(), others[j].data(), samples, options);
  };
  return pair_matrix({rows.size(), others.size(), !columns}, execution, [&] { return between; });
}

}  // namespace flexform::surfaces
