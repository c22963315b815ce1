// A dense correspondence between two surfaces, and the distance between their codes under it.
#pragma once

#include <memory>
#include <vector>

#include "flexform/execution.hpp"
#include "flexform/surfaces/codes.hpp"
#include "flexform/surfaces/spectrum.hpp"

namespace flexform::surfaces {

// What matching needs of one surface. Copies are cheap, and threads may share one.
class MatchModel {
 public:
  struct Data;

  explicit MatchModel(const Surface& surface, int smoothing = SpectrumOptions().smoothing,
                      const Execution& execution = {});
  explicit MatchModel(std::shared_ptr<const Data> data);

  // A copy with (k, 3) landmarks. A match with any model that has them too takes each to its like.
  MatchModel with_landmarks(const MatrixView& landmarks) const;
  const Matrix& landmarks() const { return landmarks_; }

  // The least non-zero eigenvalues of the Laplacian at unit area, ascending.
  Vector eigenvalues(const Execution& execution = {}) const;

  // Throws std::invalid_argument if the model was moved from.
  const Data& data() const;

 private:
  std::shared_ptr<const Data> data_;
  Matrix landmarks_;
};

// A bad surface throws ShapeError.
std::vector<MatchModel> match_models(const std::vector<Surface>& surfaces,
                                     int smoothing = SpectrumOptions().smoothing,
                                     const Execution& execution = {});

struct MatchOptions {
  bool mirror = true;  // the map may turn the surface over, where that fits clearly better
};

// Each vertex of a has a row. A stray or unused vertex follows its nearest neighbour.
struct Match {
  // The vertex of b that is nearest to its place.
  Indices target_of;
  // Whether the map turns the surface over, as between a left and a right hand.
  bool mirrored = false;
  // How much it changes geodesic distances, on average, as a share of their mean.
  double distortion = 0;
  // False if the map fits badly, or another that is quite different fits nearly as well.
  bool reliable = true;
  // How near it comes to that: it is reliable up to 1.
  double doubt = 0;

  // (n, 3): its place on b. With the faces of a, this is a warped onto b.
  Matrix points{};
  // The row of triangulate(b.faces) that holds its place, and (n, 3) weights of that triangle's
  // corners. If b is a point cloud, both are empty.
  Indices face_of{};
  Matrix barycentric{};
  // (3, 3): b.vertices x rotation' faces a. It is a reflection if the map is mirrored.
  Matrix rotation{};
};

// For whole shapes of one kind, rigid or in any pose. It is the better of two maps: a smooth warp
// after rigid alignment, and a bending that keeps lengths along the surface.
Match match(const MatchModel& a, const MatchModel& b, const Execution& execution = {});
Match match(const MatchModel& a, const MatchModel& b, const MatchOptions& options,
            const Execution& execution);

// Carries (k, 3) points on or near a to b. `warped` is Match::points.
Matrix transfer(const Surface& a, const Surface& b, const MatrixView& warped,
                const MatrixView& points, const Execution& execution = {});

constexpr int kMaxCodeSamples = 1000;

// Eq. 27 under the correspondence of match(), as a mean over `samples` evenly spread points and
// their images. Symmetric. With null `columns`, the rows are compared with each other.
Matrix matched_code_distances(const std::vector<MatchModel>& rows,
                              const std::vector<MatchModel>* columns, int samples = kMaxCodeSamples,
                              const CodeOptions& options = {}, const Execution& execution = {});

}  // namespace flexform::surfaces
