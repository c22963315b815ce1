#include "curves/statistics/chart.hpp"

#include <utility>

#include "core/job.hpp"
#include "curves/freedom.hpp"
#include "curves/motions/frames.hpp"
#include "curves/pose.hpp"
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

Matrix Chart::coordinates(const PreparedCurve& curve, const Registration& registration) const {
  const Matrix points = centred(read_points(curve, registration.at));
  // The match turned the chords to face the base's. Procrustes coordinates turn the points.
  Matrix covariance = base_.samples().transpose().lazyProduct(points),
         rotation = registration.rotation;
  best_pose(covariance, {lie::determinant(rotation) < 0, largest_turn(options_)}, rotation);
  const double scale = options_.keep_size ? curve.placement().length : 1 / points.norm();
  return points.lazyProduct(
      Matrix(scale * rotation.transpose().lazyProduct(base_.placement().axes)));
}

}  // namespace flexform::curves
