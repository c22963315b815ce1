// Eq. 27 needs a permutation between equally many points. Evenly spread samples of one surface and
// their images on the other are such a pair, whatever the two meshes are.
#include <algorithm>
#include <numeric>

#include "core/pair_matrix.hpp"
#include "surfaces/codes/distance.hpp"
#include "surfaces/matching/correspondence.hpp"

namespace flexform::surfaces {
namespace {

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

double distance(const MatchModel& first, const MatchModel& second, int samples,
                const CodeOptions& options) {
  const Model &a = first.data(), &b = second.data();
  if (&a == &b) return 0;
  if (b.modal().eigenvalues.sum() < a.modal().eigenvalues.sum())
    return distance(second, first, samples, options);
  const int count = std::min({samples, a.sampled.fine.size(), b.sampled.fine.size()});
  const std::vector<int> sources(a.sampled.samples.begin(), a.sampled.samples.begin() + count);
  const Correspondence map = correspond(a, b, pair_landmarks(first, second), true);
  std::vector<int> images;
  for (const int point : sources) images.push_back(nearest_corner(b.mesh, map.places[point]));
  make_distinct(b.sampled.graph, images);
  Indices identity(count);
  std::iota(identity.begin(), identity.end(), 0);
  const SparseCodes codes_a = a.coder.code(sources, options);
  const SparseCodes codes_b = b.coder.code(images, options);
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
    return distance(rows[i], others[j], samples, options);
  };
  return pair_matrix({rows.size(), others.size(), !columns}, execution, [&] { return between; });
}

}  // namespace flexform::surfaces
