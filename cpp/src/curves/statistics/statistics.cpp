#include "flexform/curves/statistics.hpp"

#include <stdexcept>
#include <string>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "curves/motions/frames.hpp"
#include "curves/prepare/polyline.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/statistics/chart.hpp"
#include "flexform/memory.hpp"

namespace flexform::curves {
namespace {

constexpr Index kCurvesPerTask = 64;

double bytes_of(double count, Index entries) { return 8 * count * static_cast<double>(entries); }

Matrix finite(Matrix curve) {
  if (curve.allFinite()) return curve;
  throw std::invalid_argument("the result overflows: the deformation is too large for the curve");
}

}  // namespace

std::vector<Matrix> geodesic(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
                             int steps, const Execution& execution) {
  if (steps < 2) throw std::invalid_argument("steps must be at least 2, for the two ends");
  require_memory(2 * bytes_of(steps, a.samples().size()), "a geodesic of this many steps");
  const Job job(execution, steps);
  const Match match = metric.match(a, b);
  const bool closed = metric.options().closed;
  // With size, the frame must suit the larger curve.
  const bool from_b = metric.options().keep_size && b.placement().length > a.placement().length;
  const Matrix &first = from_b ? match.b : match.a, &last = from_b ? match.a : match.b;

  // Motions depend on the pose, so they are taken in the canonical one.
  const double length = polygon_length(first, closed);
  const Matrix to_canonical = a.placement().axes.transpose() / length;
  const Matrix to_input = a.placement().axes * length;
  const auto space =
      algorithm_of(metric.options())
          .make_tangent_space(centred(first).lazyProduct(to_canonical), length, metric.options());
  const Matrix end = centred(last).lazyProduct(to_canonical);
  const double fit = space->fit(end);
  const Vector velocity = space->log(fit * end);

  std::vector<Matrix> path(steps);
  path.front() = match.a;
  path.back() = match.b;
  for (int step = 1; step < steps - 1; ++step) {
    checkpoint();
    const double t = (from_b ? steps - 1 - step : step) / (steps - 1.0);
    path[step] = space->exp(t * velocity).lazyProduct(to_input) * (1 - t + t / fit);
    const Matrix centre = (1 - t) * first.colwise().mean() + t * last.colwise().mean();
    path[step].rowwise() += centre.row(0);
    advance();
  }
  return path;
}

Matrix transfer(const Metric& metric, const PreparedCurve& source, const PreparedCurve& deformed,
                const PreparedCurve& target, const Execution& execution) {
  metric.check({source, deformed, target}, source.dimension());
  const Options options = without_detail(metric.options());
  const Job job(execution);
  const auto matcher = algorithm_of(options).make_matcher(options);
  const Chart at_source(source, options), at_target(target, options);
  const Matrix moved = at_source.points(deformed, matcher->register_to(source, deformed));

  // Both ends of the deformation are read at the target's samples, and so leave those in place.
  const Registration registration = matcher->register_to(target, source);
  const auto seen_from_target = [&](const Matrix& points) -> Matrix {
    const Matrix read = algorithm_of(options).preparation().midpoints
                            ? read_rows(points, registration.at, options.closed)
                            : read_smoothly(points, registration.at, options.closed);
    const double scale = options.keep_size ? source.placement().length / target.placement().length
                                           : at_target.space().fit(read);
    return scale * read.lazyProduct(registration.rotation.transpose());
  };
  return finite(target.place(
      at_target.space().transfer(seen_from_target(source.samples()), seen_from_target(moved))));
}

Matrix log(const Metric& metric, const PreparedCurve& base,
           const std::vector<PreparedCurve>& curves, const Execution& execution) {
  check_base(metric, base);
  metric.check(curves, base.dimension());
  const Options options = without_detail(metric.options());
  const Chart chart(base, options);
  require_memory(bytes_of(static_cast<double>(curves.size()), chart.space().size()),
                 "the tangent vectors");
  const Job job(execution, curves.size());
  const auto matchers = make_matchers(options, curves.size());
  Matrix vectors(curves.size(), chart.space().size());
  for_each_shape(curves.size(), [&](std::size_t i, int worker) {
    const Registration registration = matchers[worker]->register_to(base, curves[i]);
    vectors.row(i) = chart.space().log(chart.points(curves[i], registration)).transpose();
  });
  return vectors;
}

Matrix geodesic_lengths(const Metric& metric, const std::vector<PreparedCurve>& bases,
                        const std::vector<PreparedCurve>& curves, const Execution& execution) {
  if (!bases.empty()) {
    metric.check(bases, bases[0].dimension());
    metric.check(curves, bases[0].dimension());
  }
  const Options options = without_detail(metric.options());
  const Algorithm& algorithm = algorithm_of(options);
  std::vector<Chart> charts;
  for (const PreparedCurve& base : bases) charts.emplace_back(base, options);
  return pair_matrix({bases.size(), curves.size()}, execution, [&] {
    const std::shared_ptr<Matcher> matcher = algorithm.make_matcher(options);
    return [&, matcher](std::size_t i, std::size_t j) {
      return algorithm.observe(charts[i], *matcher, curves[j]).length;
    };
  });
}

std::vector<Matrix> aligned_points(const Metric& metric, const PreparedCurve& base,
                                   const std::vector<PreparedCurve>& curves,
                                   const Execution& execution) {
  check_base(metric, base);
  metric.check(curves, base.dimension());
  require_memory(2 * bytes_of(static_cast<double>(curves.size()), base.samples().size()),
                 "the aligned points");
  const Options options = without_detail(metric.options());
  const Job job(execution, curves.size());
  const auto matchers = make_matchers(options, curves.size());
  const Chart chart(base, options);
  std::vector<Matrix> aligned(curves.size());
  for_each_shape(curves.size(), [&](std::size_t i, int worker) {
    aligned[i] = chart.coordinates(curves[i], matchers[worker]->register_to(base, curves[i]));
  });
  return aligned;
}

std::vector<Matrix> exp(const Metric& metric, const PreparedCurve& base, MatrixView vectors,
                        const Execution& execution) {
  check_base(metric, base);
  const Chart chart(base, metric.options());
  if (vectors.cols() != chart.space().size()) {
    throw std::invalid_argument("a tangent vector at this curve has " +
                                std::to_string(chart.space().size()) + " entries, not " +
                                std::to_string(vectors.cols()));
  }
  if (!vectors.allFinite()) throw std::invalid_argument("the vectors hold NaN or infinity");
  require_memory(2 * bytes_of(static_cast<double>(vectors.rows()), base.samples().size()),
                 "this many curves");
  const Job job(execution, vectors.rows());
  std::vector<Matrix> curves(vectors.rows());
  parallel_ranges(vectors.rows(), kCurvesPerTask, [&](Index begin, Index end, int) {
    for (Index i = begin; i < end; ++i) {
      checkpoint();
      curves[i] = finite(base.place(chart.space().exp(vectors.row(i).transpose())));
    }
    advance(end - begin);
  });
  return curves;
}

}  // namespace flexform::curves
