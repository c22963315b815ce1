#include "flexform/curves/metric.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "curves/algorithm.hpp"
#include "curves/lattice/kernels/kernels.hpp"
#include "curves/prepare/resampling.hpp"
#include "flexform/error.hpp"

namespace flexform::curves {
namespace {

using Curves = std::vector<PreparedCurve>;

constexpr std::size_t kQuickPairsPerTask = 16;

Vector positions_on_input(const PreparedCurve& curve, const std::vector<double>& at) {
  const Placement& placement = curve.placement();
  const double step = (placement.reversed ? -1.0 : 1.0) / segment_count(curve.options());
  Vector positions(at.size());
  for (std::size_t k = 0; k < at.size(); ++k) {
    const double position = placement.start + step * at[k];
    positions[k] = curve.options().closed ? position - std::floor(position + 1e-12) : position;
  }
  return positions.cwiseMax(0).cwiseMin(1);
}

Correspondence match_one(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
                         const Execution& execution) {
  metric.check({a, b}, a.dimension());
  const Job job(execution);
  return algorithm_of(metric.options()).make_matcher(metric.options())->match(a, b);
}

Matrix distance_matrix(const Metric& metric, const Curves& rows, const Curves& columns,
                       bool triangle, const Execution& execution) {
  if (!rows.empty() && !columns.empty()) {
    metric.check(rows, rows[0].dimension());
    metric.check(columns, rows[0].dimension());
  }
  const Options& options = metric.options();
  const Algorithm& algorithm = algorithm_of(options);
  const PairLayout layout{rows.size(), columns.size(), triangle,
                          algorithm.quick(options) ? kQuickPairsPerTask : 1};
  return pair_matrix(layout, execution, [&] {
    const std::shared_ptr<Matcher> matcher = algorithm.make_matcher(options);
    return [&, matcher](std::size_t i, std::size_t j) {
      return matcher->distance(rows[i], columns[j]);
    };
  });
}

}  // namespace

Metric::Metric(const Options& options) : options_(options) { validate(options); }

bool Metric::symmetric() const { return algorithm_of(options_).symmetric(options_); }

Curves Metric::prepare(const std::vector<MatrixView>& curves, const Execution& execution) const {
  std::vector<std::optional<PreparedCurve>> slots(curves.size());
  const Job job(execution, curves.size());
  for_each_shape(curves.size(), [&](std::size_t i, int) { slots[i] = prepare(curves[i]); });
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
  const auto [on_a, on_b] = algorithm_of(options_).matched_points(found, options_);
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
