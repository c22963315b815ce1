// The distance between rigid objects, such as bones and teeth: what is left once one is laid on the
// other as well as it can be.
#pragma once

#include <memory>
#include <vector>

#include "flexform/execution.hpp"
#include "flexform/surfaces/surface.hpp"

namespace flexform::surfaces {

struct AlignedOptions {
  bool mirror = true;      // a left and a right specimen may be the same shape
  bool keep_size = false;  // distances are then in the units of the vertices
};

// What alignment needs of one surface: about 350 KB. Copies are cheap, and threads may share one.
class AlignedModel {
 public:
  struct Data;

  explicit AlignedModel(const Surface& surface, const Execution& execution = {});
  explicit AlignedModel(std::shared_ptr<const Data> data);

  // A copy with (k, 3) landmarks. They guide its alignment with any model that has them too.
  AlignedModel with_landmarks(const MatrixView& landmarks) const;
  const Matrix& landmarks() const { return landmarks_; }

  // Numbers that no rotation or reflection changes, and that are close for like shapes.
  Vector descriptor(bool keep_size = false) const;

  // Throws std::invalid_argument if the model was moved from.
  const Data& data() const;

 private:
  std::shared_ptr<const Data> data_;
  Matrix landmarks_;
};

// A bad surface throws ShapeError.
std::vector<AlignedModel> aligned_models(const std::vector<Surface>& surfaces,
                                         const Execution& execution = {});

// The root of: the mean squared gap between the surfaces at unit root-mean-square radius, plus a
// tenth of the mean squared difference of their normals. Symmetric, but not a metric.
double aligned_distance(const AlignedModel& a, const AlignedModel& b,
                        const AlignedOptions& options = {});

// With null `columns`, the rows are compared with each other.
Matrix aligned_distances(const std::vector<AlignedModel>& rows,
                         const std::vector<AlignedModel>* columns,
                         const AlignedOptions& options = {}, const Execution& execution = {});

}  // namespace flexform::surfaces
