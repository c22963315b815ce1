#include "flexform/curves/metric.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "curves/matcher.hpp"
#include "curves/search_data.hpp"
#include "flexform/error.hpp"
#include "flexform/memory.hpp"
#include "kernels/kernels.hpp"
#include "parallel.hpp"

namespace flexform::curves {
namespace {

using Curves = std::vector<PreparedCurve>;

// z positions on each curve. They lie at equal steps along the path, which treats the curves alike,
// unless the matching itself chose z points.
std::pair<std::vector<double>, std::vector<double>> matched_positions(const Correspondence& path,
                                                                      const Options& options) {
  const auto z = static_cast<std::size_t>(options.samples);
  if (options.method == Method::paper && path.on_a.size() == z + options.closed) {
    return {{path.on_a.begin(), path.on_a.begin() + options.samples},
            {path.on_b.begin(), path.on_b.begin() + options.samples}};
  }
  std::vector<double> along(path.on_a.size()), on_a(z), on_b(z);
  for (std::size_t k = 0; k < along.size(); ++k) {
    along[k] = (path.on_a[k] - path.on_a[0] + std::abs(path.on_b[k] - path.on_b[0])) / 2;
  }
  for (std::size_t k = 0; k < z; ++k) {
    on_a[k] = interpolate(along, path.on_a, static_cast<double>(k));
    on_b[k] = interpolate(along, path.on_b, static_cast<double>(k));
  }
  return {on_a, on_b};
}

Vector positions_on_input(const PreparedCurve& curve, const std::vector<double>& at) {
  const Placement& placement = curve.placement();
  const double step = (placement.reversed ? -1.0 : 1.0) / fine_segments(curve.options());
  Vector positions(at.size());
  for (std::size_t k = 0; k < at.size(); ++k) {
    const double position = placement.start + step * at[k];
    positions[k] = curve.options().closed ? position - std::floor(position + 1e-12) : position;
  }
  return positions.cwiseMax(0).cwiseMin(1);
}

// Enough pairs to outweigh handing out a task, and few enough to notice Ctrl-C at once.
std::size_t pairs_per_task(const Options& options, Index dimension) {
  const bool slow =
      options.method == Method::paper || options.thorough || options.samples > 400 || dimension > 3;
  return slow ? 1 : 16;
}

Correspondence match_one(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
                         const Execution& execution) {
  metric.check({a, b}, a.dimension());
  Correspondence found;
  parallel_for(1, execution,
               [&](std::size_t, int) { found = make_matcher(metric.options())->match(a, b); });
  return found;
}

// With `triangle`, rows and columns are the same curves and each pair is computed once.
Matrix distance_matrix(const Metric& metric, const Curves& rows, const Curves& columns,
                       bool triangle, const Execution& execution) {
  require_distance_matrix(rows.size(), columns.size());
  Matrix distances(rows.size(), columns.size());
  if (distances.size() == 0) return distances;
  metric.check(rows, rows[0].dimension());
  metric.check(columns, rows[0].dimension());

  // Row i of a triangle takes the half of the columns that follow it, going round, so that tasks
  // are of one size and progress is even.
  const std::size_t count = columns.size(), width = triangle ? count / 2 : count;
  const std::size_t pairs = rows.size() * width,
                    batch = pairs_per_task(metric.options(), rows[0].dimension());
  const std::size_t tasks = (pairs + batch - 1) / batch;
  std::vector<std::unique_ptr<Matcher>> matchers(worker_count(tasks, execution));
  parallel_for(tasks, execution, [&](std::size_t task, int worker) {
    if (!matchers[worker]) matchers[worker] = make_matcher(metric.options());
    for (std::size_t pair = task * batch; pair < std::min(pairs, (task + 1) * batch); ++pair) {
      const std::size_t i = pair / width, offset = pair % width;
      const std::size_t j = triangle ? (i + 1 + offset) % count : offset;
      if (triangle && 2 * (offset + 1) == count && j < i) continue;  // row j has this pair
      distances(i, j) = matchers[worker]->distance(rows[i], columns[j]);
      if (triangle) distances(j, i) = distances(i, j);
    }
  });
  if (triangle) distances.diagonal().setZero();
  return distances;
}

}  // namespace

Metric::Metric(const Options& options) : options_(options) { validate(options); }

bool Metric::symmetric() const {
  return options_.method != Method::paper || options_.paper.sampling != Sampling::optimal;
}

Curves Metric::prepare(const std::vector<MatrixView>& curves, const Execution& execution) const {
  std::vector<std::optional<PreparedCurve>> slots(curves.size());
  for_each_shape(curves.size(), execution,
                 [&](std::size_t i, int) { slots[i] = prepare(curves[i]); });
  Curves prepared;
  prepared.reserve(slots.size());
  for (auto& slot : slots) prepared.push_back(std::move(*slot));
  if (!prepared.empty()) check(prepared, prepared[0].dimension());
  return prepared;
}

void Metric::check(const Curves& curves, Index dimension) const {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (!curves[i].suits(options_)) {
      throw ShapeError(i,
                       "it was prepared by a metric with other settings; pass its points instead");
    }
    if (curves[i].dimension() != dimension) {
      throw ShapeError(i, "mixed dimensions: it has " + std::to_string(curves[i].dimension()) +
                              " coordinates, and the first curve has " + std::to_string(dimension));
    }
  }
}

double Metric::distance(const PreparedCurve& a, const PreparedCurve& b,
                        const Execution& execution) const {
  return match_one(*this, a, b, execution).distance;
}

Match Metric::match(const PreparedCurve& a, const PreparedCurve& b,
                    const Execution& execution) const {
  const Correspondence found = match_one(*this, a, b, execution);
  const auto [on_a, on_b] = matched_positions(found, options_);
  const Placement &of_a = a.placement(), &of_b = b.placement();
  const double size = options_.keep_size ? of_b.length / of_a.length : 1;

  Match match;
  match.distance = found.distance;
  match.geodesic_length = found.geodesic_length;
  match.a = a.place(read_points(a, on_a));
  match.b = a.place(size * read_points(b, on_b).lazyProduct(found.rotation.transpose()));
  match.a_position = positions_on_input(a, on_a);
  match.b_position = positions_on_input(b, on_b);
  match.rotation = of_a.axes.transpose().lazyProduct(Matrix(found.rotation.lazyProduct(of_b.axes)));
  match.mirrored = match.rotation.determinant() < 0;
  match.reversed = (found.on_b.back() < found.on_b.front()) != (of_a.reversed != of_b.reversed);
  match.path.resize(static_cast<Index>(found.on_a.size()), 2);
  for (Index k = 0; k < match.path.rows(); ++k) match.path.row(k) << found.on_a[k], found.on_b[k];
  return match;
}

Matrix Metric::pairwise(const Curves& curves, const Execution& execution) const {
  return distance_matrix(*this, curves, curves, symmetric(), execution);
}

Matrix Metric::pairwise(const Curves& rows, const Curves& columns,
                        const Execution& execution) const {
  return distance_matrix(*this, rows, columns, false, execution);
}

const char* vector_path() { return kernels::chosen().name; }

}  // namespace flexform::curves
