#include "flexform/surfaces/paper.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "surfaces/codes/coder.hpp"
#include "surfaces/codes/distance.hpp"
#include "surfaces/mesh/clean.hpp"
#include "surfaces/paper/qr_matching.hpp"

namespace flexform::surfaces {
namespace {

// A matrix keeps factors for later pairs until they take this much memory.
constexpr double kKeptBytes = 1e9;

int usable_points(const CleanSurface& surface, const PaperOptions& options) {
  const int points = surface.mesh.size();
  require_points(points, kLeastComparedPoints, "the paper's comparisons");
  if (options.samples > 0) return std::min(points, options.samples);
  if (points <= kMaxPaperPoints) return points;
  throw std::invalid_argument("it has " + std::to_string(points) +
                              " distinct vertices, and the limit of the paper's method is " +
                              std::to_string(kMaxPaperPoints) + ": set samples to compare fewer");
}

void validate(const PaperOptions& options) {
  surfaces::validate(options.codes);
  if (options.samples != 0) require_samples(options.samples, kMaxPaperPoints);
}

struct Factored {
  std::vector<int> points;  // in the order of the user's vertices
  SparseCodes codes;
  FloatMatrix transposed_q;
};

class Comparison {
 public:
  Comparison(const std::vector<const Surface*>& surfaces, const PaperOptions& options,
             const Execution& execution)
      : options_(options), surfaces_(surfaces.size()), counts_(surfaces.size()) {
    validate(options);
    const Job job(execution, surfaces.size());
    for_each_shape(surfaces.size(), [&](std::size_t index, int) {
      surfaces_[index] = clean(*surfaces[index]);
      counts_[index] = usable_points(surfaces_[index], options);
    });
  }

  PaperMatch match(std::size_t i, std::size_t j) {
    const int count = std::min(counts_[i], counts_[j]);
    const auto a = factored(i, count), b = factored(j, count);
    // Greedy matching favours its rows, so the pair is put in an order of its own.
    const bool swapped =
        std::tie(b->codes.values, b->codes.rows) < std::tie(a->codes.values, a->codes.rows);
    const Factored &first = swapped ? *b : *a, &second = swapped ? *a : *b;
    const Indices forward = greedy_matching(
        edge_weights(first.codes, first.transposed_q, second.codes, second.transposed_q));
    Indices partner_of = forward;
    if (swapped) {
      for (int k = 0; k < count; ++k) partner_of[forward[k]] = k;
    }

    Points sampled;
    for (const int point : a->points) sampled.push_back(surfaces_[i].mesh.points[point]);
    const std::vector<int> place_of = nearest_points(sampled, surfaces_[i].vertices);
    PaperMatch result{permuted_distance(first.codes, second.codes, forward),
                      Indices(place_of.size())};
    for (Index vertex = 0; vertex < result.target_of.size(); ++vertex) {
      result.target_of[vertex] = surfaces_[j].vertex_of[b->points[partner_of[place_of[vertex]]]];
    }
    return result;
  }

 private:
  std::shared_ptr<const Factored> factored(std::size_t index, int count) {
    std::unique_lock<std::mutex> lock(mutex_);
    if (const auto kept = kept_.find({index, count}); kept != kept_.end()) return kept->second;
    lock.unlock();

    const CleanSurface& surface = surfaces_[index];
    const Graph graph = coding_graph(surface.mesh);
    const auto result = std::make_shared<Factored>();
    std::vector<int>& points = result->points;
    points.resize(count);
    std::iota(points.begin(), points.end(), 0);
    if (count < graph.size()) {
      points = FarthestPoints(surface.mesh.points, graph).extend(count);
    }
    std::sort(points.begin(), points.end(),
              [&](int x, int y) { return surface.vertex_of[x] < surface.vertex_of[y]; });
    result->codes = Coder(surface.mesh.points, graph).code(points, options_.codes);
    result->transposed_q = transposed_q(result->codes);

    lock.lock();
    if (kept_bytes_ < kKeptBytes && kept_.emplace(std::pair(index, count), result).second) {
      kept_bytes_ += 4.0 * count * count;
    }
    return result;
  }

  const PaperOptions options_;
  std::vector<CleanSurface> surfaces_;
  std::vector<int> counts_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, int>, std::shared_ptr<const Factored>> kept_;
  double kept_bytes_ = 0;
};

}  // namespace

void validate(const Surface& surface, const PaperOptions& options, const Execution& execution) {
  validate(options);
  const Job job(execution);
  usable_points(clean(surface), options);
}

PaperMatch paper_match(const Surface& a, const Surface& b, const PaperOptions& options,
                       const Execution& execution) {
  Comparison comparison({&a, &b}, options, execution);
  const Job job(execution);
  return comparison.match(0, 1);
}

Matrix paper_distances(const std::vector<Surface>& rows, const std::vector<Surface>* columns,
                       const PaperOptions& options, const Execution& execution) {
  std::vector<const Surface*> all;
  for (const Surface& surface : rows) all.push_back(&surface);
  if (columns) {
    for (const Surface& surface : *columns) all.push_back(&surface);
  }
  const std::size_t first_column = columns ? rows.size() : 0;
  Comparison comparison(all, options, execution);
  const auto between = [&](std::size_t i, std::size_t j) {
    return comparison.match(i, first_column + j).distance;
  };
  return pair_matrix({rows.size(), all.size() - first_column, !columns}, execution,
                     [&] { return between; });
}

}  // namespace flexform::surfaces
