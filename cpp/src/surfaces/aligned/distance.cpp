#include "surfaces/aligned/distance.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"

namespace flexform::surfaces {
namespace {

constexpr std::size_t kPosesRefined = 2;
// A pose is refined only if its rough energy is within this factor of the least.
constexpr float kCloseCall = 1.15f;
// Beyond this ratio of sizes, the smaller surface is a point beside the larger.
constexpr double kLargestRatio = 1e3;
constexpr int kQuantiles = 8;

// An order that depends on neither the pose nor the order of the arguments.
bool comes_first(const RigidSamples& a, const RigidSamples& b) {
  if (a.squared_spacing != b.squared_spacing) return a.squared_spacing < b.squared_spacing;
  const auto nearer = [](const OrientedPoint& x, const OrientedPoint& y) {
    return std::lexicographical_compare(x.position.begin(), x.position.end(), y.position.begin(),
                                        y.position.end());
  };
  return !std::lexicographical_compare(b.points.begin(), b.points.end(), a.points.begin(),
                                       a.points.end(), nearer);
}

// The mean of a value in each of a few equal bands, from the least to the greatest.
template <class Value>
Vector quantile_means(const OrientedPoints& points, const Value& value) {
  const Index count = std::min<Index>(kMovedSamples, points.size());
  Vector values(count);
  for (Index k = 0; k < count; ++k) values[k] = value(points[k]);
  std::sort(values.begin(), values.end());
  Vector means(kQuantiles);
  for (Index band = 0; band < kQuantiles; ++band) {
    means[band] =
        values.segment(band * count / kQuantiles, std::max<Index>(1, count / kQuantiles)).mean();
  }
  return means;
}

}  // namespace

float least_energy(const RigidSamples& a, const RigidSamples& b, const LandmarkPairs& landmarks,
                   bool mirror, float scale) {
  const Icp icp(a, b, landmarks);
  std::vector<Pose> poses = icp.search(mirror, kPosesRefined);
  const float limit = kCloseCall * poses.front().energy;
  Pose best;
  for (Pose& pose : poses) {
    if (pose.energy > limit) break;
    pose.scale = scale;
    pose = icp.refine(pose);
    if (&pose == &poses.front() || pose.energy < best.energy) best = pose;
  }
  return icp.surface_energy(best);
}

AlignedModel::AlignedModel(const Surface& surface, const Execution& execution) {
  const Job job(execution);
  data_ = std::make_shared<const Data>(FineMesh(surface));
}

AlignedModel::AlignedModel(std::shared_ptr<const Data> data) : data_(std::move(data)) {
  if (!data_) throw std::invalid_argument("an AlignedModel cannot be made from a null pointer");
}

const AlignedModel::Data& AlignedModel::data() const {
  if (!data_) throw std::invalid_argument("the AlignedModel is empty: it may have been moved from");
  return *data_;
}

AlignedModel AlignedModel::with_landmarks(const MatrixView& landmarks) const {
  require_landmarks(landmarks, data().frame);
  AlignedModel model(data_);
  model.landmarks_ = landmarks;
  return model;
}

Vector AlignedModel::descriptor(bool keep_size) const {
  const OrientedPoints& points = data().samples.points;
  Vector numbers(8 * kQuantiles + 1);
  auto bands = numbers.head(8 * kQuantiles).reshaped(kQuantiles, 8);
  bands.col(0) = quantile_means(points, [](const auto& x) { return x.position.norm(); });
  bands.col(1) =
      quantile_means(points, [](const auto& x) { return std::abs(x.position.dot(x.normal)); });
  for (int axis = 0; axis < 3; ++axis) {
    bands.col(2 + axis) =
        quantile_means(points, [&](const auto& x) { return std::abs(x.position[axis]); });
    bands.col(5 + axis) =
        quantile_means(points, [&](const auto& x) { return std::abs(x.normal[axis]); });
  }
  numbers.tail<1>()[0] = keep_size ? kQuantiles * std::log(data().frame.size) : 0;
  return numbers;
}

std::vector<AlignedModel> aligned_models(const std::vector<Surface>& surfaces,
                                         const Execution& execution) {
  std::vector<std::shared_ptr<const AlignedModel::Data>> all(surfaces.size());
  const Job job(execution, surfaces.size());
  for_each_shape(surfaces.size(), [&](std::size_t index, int) {
    all[index] = std::make_shared<const AlignedModel::Data>(FineMesh(surfaces[index]));
  });
  return std::vector<AlignedModel>(all.begin(), all.end());
}

double aligned_distance(const AlignedModel& first, const AlignedModel& second,
                        const AlignedOptions& options) {
  const AlignedModel::Data &a = first.data(), &b = second.data();
  if (&a == &b && first.landmarks().size() + second.landmarks().size() == 0) return 0;
  const bool same_samples = comes_first(a.samples, b.samples) && comes_first(b.samples, a.samples);
  if (same_samples ? a.frame.size > b.frame.size : !comes_first(a.samples, b.samples)) {
    return aligned_distance(second, first, options);
  }
  const LandmarkPairs landmarks =
      pair_landmarks(first.landmarks(), a.frame, second.landmarks(), b.frame);
  if (!options.keep_size) {
    return std::sqrt(least_energy(a.samples, b.samples, landmarks, options.mirror));
  }
  const double larger = std::max(a.frame.size, b.frame.size);
  const double size_a = std::max(a.frame.size, larger / kLargestRatio);
  const double size_b = std::max(b.frame.size, larger / kLargestRatio);
  const float energy = least_energy(a.samples, b.samples, landmarks, options.mirror,
                                    static_cast<float>(size_a / size_b));
  return std::sqrt(energy * size_a) * std::sqrt(size_b);
}

Matrix aligned_distances(const std::vector<AlignedModel>& rows,
                         const std::vector<AlignedModel>* columns, const AlignedOptions& options,
                         const Execution& execution) {
  const std::vector<AlignedModel>& others = columns ? *columns : rows;
  const auto between = [&](std::size_t i, std::size_t j) {
    return aligned_distance(rows[i], others[j], options);
  };
  return pair_matrix({rows.size(), others.size(), !columns}, execution, [&] { return between; });
}

}  // namespace flexform::surfaces
