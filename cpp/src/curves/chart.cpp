#include "curves/chart.hpp"

#include <utility>

#include "curves/frames.hpp"
#include "flexform/error.hpp"
#include "parallel.hpp"

namespace flexform::curves {

Options without_detail(Options options) {
  options.detail = 0;
  return options;
}

void check_base(const Metric& metric, const PreparedCurve& base) {
  try {
    metric.check({base}, base.dimension());
  } catch (const ShapeError& error) {
    throw std::invalid_argument("the base curve: " + error.cause());
  }
}

std::vector<std::unique_ptr<Matcher>> make_matchers(const Options& options, std::size_t tasks,
                                                    const Execution& execution) {
  std::vector<std::unique_ptr<Matcher>> matchers(worker_count(tasks, execution));
  for (auto& matcher : matchers) matcher = make_matcher(options);
  return matchers;
}

Chart::Chart(PreparedCurve base, const Options& options)
    : base_(std::move(base)),
      options_(options),
      space_(make_tangent_space(base_.samples(), base_.placement().length, options)) {}

Reading Chart::read(const Correspondence& match) const {
  return {at_samples_of_a(match, options_), match.rotation, match.geodesic_length};
}

Matrix Chart::points(const PreparedCurve& curve, const Reading& reading) const {
  const Matrix points = centred(read_points(curve, reading.at));
  const double scale = options_.keep_size ? curve.placement().length / base_.placement().length
                                          : space_->fit(points);
  return points.lazyProduct(Matrix(scale * reading.rotation.transpose()));
}

}  // namespace flexform::curves
