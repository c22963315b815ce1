#include "surfaces/matching/model.hpp"

#include <stdexcept>

#include "core/job.hpp"
#include "surfaces/matching/extremities.hpp"

namespace flexform::surfaces {

MatchModel::Data::Data(const Surface& surface, int smoothing_steps)
    : smoothing(smoothing_steps),
      mesh(surface),
      faces(triangulate(surface.faces)),
      point_of(nearest_points(mesh.points, mesh.vertices)),
      triangles(mesh),
      rigid(mesh),
      sampled(mesh, smoothing),
      coder(sampled.mesh.points, sampled.graph) {
  require_points(mesh.size(), kCandidates, "correspondences");
}

const ModalModel& MatchModel::Data::modal() const {
  const std::lock_guard<std::mutex> lock(modal_mutex_);
  if (!modal_) modal_ = std::make_unique<const ModalModel>(sampled);
  return *modal_;
}

MatchModel::MatchModel(const Surface& surface, int smoothing, const Execution& execution) {
  validate(SpectrumOptions{1, smoothing});
  const Job job(execution);
  data_ = std::make_shared<const Data>(surface, smoothing);
}

MatchModel::MatchModel(std::shared_ptr<const Data> data) : data_(std::move(data)) {
  if (!data_) throw std::invalid_argument("a MatchModel cannot be made from a null pointer");
}

const MatchModel::Data& MatchModel::data() const {
  if (!data_) throw std::invalid_argument("the MatchModel is empty: it may have been moved from");
  return *data_;
}

MatchModel MatchModel::with_landmarks(const MatrixView& landmarks) const {
  require_landmarks(landmarks, data().mesh.frame);
  MatchModel model(data_);
  model.landmarks_ = landmarks;
  return model;
}

Vector MatchModel::eigenvalues(const Execution& execution) const {
  const Job job(execution);
  return data().modal().eigenvalues.tail(kMatchModes - 1);
}

std::vector<MatchModel> match_models(const std::vector<Surface>& surfaces, int smoothing,
                                     const Execution& execution) {
  validate(SpectrumOptions{1, smoothing});
  std::vector<std::shared_ptr<const Model>> all(surfaces.size());
  const Job job(execution, surfaces.size());
  for_each_shape(surfaces.size(), [&](std::size_t index, int) {
    all[index] = std::make_shared<const Model>(surfaces[index], smoothing);
  });
  return std::vector<MatchModel>(all.begin(), all.end());
}

LandmarkPairs pair_landmarks(const MatchModel& a, const MatchModel& b) {
  return pair_landmarks(a.landmarks(), a.data().mesh.frame, b.landmarks(), b.data().mesh.frame);
}

}  // namespace flexform::surfaces
