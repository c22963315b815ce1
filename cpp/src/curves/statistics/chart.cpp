#include "curves/statistics/chart.hpp"

#include <utility>

#include "core/job.hpp"
#include "curves/motions/frames.hpp"
#include "curves/prepare/resampling.hpp"
#include "flexform/error.hpp"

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

std::vector<std::unique_ptr<Matcher>> make_matchers(const Options& options, std::size_t tasks) {
  std::vector<std::unique_ptr<Matcher>> matchers(worker_count(tasks));
  for (auto& matcher : matchers) matcher = algorithm_of(options).make_matcher(options);
  return matchers;
}

Chart::Chart(PreparedCurve base, const Options& options)
    : base_(std::move(base)),
      options_(options),
      space_(algorithm_of(options).make_tangent_space(base_.samples(), base_.placement().length,
                                                      options)) {}

Matrix Chart::points(const PreparedCurve& curve, const Registration& registration) const {
  const Matrix points = centred(read_points(curve, registration.at));
  const double scale = options_.keep_size ? curve.placement().length / base_.placement().length
                                          : space_->fit(points);
  return points.lazyProduct(Matrix(scale * registration.rotation.transpose()));
}

}  // namespace flexform::curves
