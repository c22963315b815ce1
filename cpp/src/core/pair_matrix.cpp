#include "core/pair_matrix.hpp"

#include <algorithm>
#include <vector>

#include "core/job.hpp"
#include "flexform/memory.hpp"

namespace flexform {
namespace {

// Long batches keep cheap pairs off the shared counters; many batches balance costly pairs.
constexpr std::size_t kWantedBatches = 4096, kLongestBatch = 256;

}  // namespace

Matrix pair_matrix(const PairLayout& layout, const Execution& execution,
                   const std::function<PairDistance()>& make_distance) {
  require_distance_matrix(layout.rows, layout.columns);
  Matrix distances(layout.rows, layout.columns);
  if (layout.triangle) distances.diagonal().setZero();

  // Row i of a triangle takes the `width` columns that follow it, going round, so that progress is
  // even. With an even count, the first half of the rows also take the column opposite.
  const std::size_t count = layout.columns;
  const std::size_t width = layout.triangle && count > 0 ? (count - 1) / 2 : count;
  const std::size_t regular = layout.rows * width;
  const std::size_t pairs = regular + (layout.triangle && count % 2 == 0 ? count / 2 : 0);
  const auto entry = [&](std::size_t pair) -> std::pair<std::size_t, std::size_t> {
    if (pair >= regular) return {pair - regular, pair - regular + count / 2};
    const std::size_t i = pair / width, offset = pair % width;
    if (!layout.triangle) return {i, offset};
    const std::size_t j = (i + 1 + offset) % count;
    return {std::min(i, j), std::max(i, j)};
  };

  const Job job(execution, pairs);
  const std::size_t batch =
      std::max(layout.least_batch, std::min(pairs / kWantedBatches, kLongestBatch));
  std::vector<PairDistance> distance_of(worker_count((pairs + batch - 1) / batch));
  parallel_ranges(pairs, batch, [&](Index begin, Index end, int worker) {
    if (!distance_of[worker]) distance_of[worker] = make_distance();
    for (Index pair = begin; pair < end; ++pair) {
      checkpoint();
      const auto [i, j] = entry(pair);
      distances(i, j) = distance_of[worker](i, j);
      if (layout.triangle) distances(j, i) = distances(i, j);
    }
    advance(end - begin);
  });
  return distances;
}

}  // namespace flexform
