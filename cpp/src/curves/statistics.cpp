#include "flexform/curves/statistics.hpp"

#include <stdexcept>
#include <string>

#include "curves/chart.hpp"
#include "curves/frames.hpp"
#include "curves/polyline.hpp"
#include "flexform/memory.hpp"
#include "parallel.hpp"

namespace flexform::curves {
namespace {

double bytes_of(double count, Index entries) { return 8 * count * static_cast<double>(entries); }

Matrix finite(Matrix curve) {
  if (curve.allFinite()) return curve;
  throw std::invalid_argument("the result overflows: the deformation is too large for the curve");
}

}  // namespace

std::vector<Matrix> geodesic(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
                             int steps) {
  if (steps < 2) throw std::invalid_argument("steps must be at least 2, for the two ends");
  require_memory(2 * bytes_of(steps, a.samples().size()), "a geodesic of this many steps");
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
      make_tangent_space(centred(first).lazyProduct(to_canonical), length, metric.options());
  const Matrix end = centred(last).lazyProduct(to_canonical);
  const double fit = space->fit(end);
  const Vector velocity = space->log(fit * end);

  std::vector<Matrix> path(steps);
  path.front() = match.a;
  path.back() = match.b;
  for (int step = 1; step < steps - 1; ++step) {
    const double t = (from_b ? steps - 1 - step : step) / (steps - 1.0);
    path[step] = space->exp(t * velocity).lazyProduct(to_input) * (1 - t + t / fit);
    const Matrix centre = (1 - t) * first.colwise().mean() + t * last.colwise().mean();
    path[step].rowwise() += centre.row(0);
  }
  return path;
}

Matrix transfer(const Metric& metric, const PreparedCurve& source, const PreparedCurve& deformed,
                const PreparedCurve& target) {
  metric.check({source, deformed, target}, source.dimension());
  const Options options = without_detail(metric.options());
  const auto matcher = make_matcher(options);
  const Chart at_source(source, options), at_target(target, options);
  const Matrix moved = at_source.points(deformed, at_source.read(matcher->match(source, deformed)));

  // Both ends of the deformation are read at the target's samples, and so leave those in place.
  const Reading reading = at_target.read(matcher->match(target, source));
  const auto seen_from_target = [&](const Matrix& points) -> Matrix {
    const Matrix read = read_rows(points, reading.at, options.closed);
    const double scale = options.keep_size ? source.placement().length / target.placement().length
                                           : at_target.space().fit(read);
    return scale * read.lazyProduct(reading.rotation.transpose());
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
  const auto matchers = make_matchers(options, curves.size(), execution);
  Matrix vectors(curves.size(), chart.space().size());
  parallel_for(curves.size(), execution, [&](std::size_t i, int worker) {
    const Reading reading = chart.read(matchers[worker]->match(base, curves[i]));
    vectors.row(i) = chart.space().log(chart.points(curves[i], reading)).transpose();
  });
  return vectors;
}

std::vector<Matrix> exp(const Metric& metric, const PreparedCurve& base, MatrixView vectors) {
  check_base(metric, base);
  const Chart chart(base, metric.options());
  if (vectors.cols() != chart.space().size()) {
    throw std::invalid_argument("a tangent vector at this curve has " +
                                std::to_string(chart.space().size()) + " entries, not " +
                                std::to_string(vectors.cols()));
  }
  if (!vectors.allFinite()) throw std::invalid_argument("the vectors hold NaN or infinity");
  std::vector<Matrix> curves;
  for (Index i = 0; i < vectors.rows(); ++i) {
    curves.push_back(finite(base.place(chart.space().exp(vectors.row(i).transpose()))));
  }
  return curves;
}

}  // namespace flexform::curves
