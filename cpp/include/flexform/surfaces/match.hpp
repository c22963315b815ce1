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

  // The least non-zero eigenvalues of the Laplacian at unit area, ascending.
  Vector eigenvalues() const;

  // Throws std::invalid_argument if the model was moved from.
  const Data& data() const;

 private:
  std::shared_ptr<const Data> data_;
};

// A bad surface throws ShapeError.
std::vector<MatchModel> match_models(const std::vector<Surface>& surfaces,
                                     int smoothing = SpectrumOptions().smoothing,
                                     const Execution& execution = {});

struct Match {
  // The vertex of b for each vertex of a. A stray or unused vertex follows its nearest neighbour.
  Indices target_of;
  // Whether the map turns the surface over, as between a left and a right hand.
  bool mirrored = false;
  // How much it changes geodesic distances, on average, as a share of their mean.
  double distortion = 0;
};

// For whole shapes of one kind, in any pose.
Match match(const MatchModel& a, const MatchModel& b, const Execution& execution = {});

constexpr int kMaxCodeSamples = 1000;

// Eq. 27 under the correspondence of match(), as a mean over `samples` evenly spread points and
// their images. Symmetric. With null `columns`, the rows are compared with each other.
Matrix matched_code_distances(const std::vector<MatchModel>& rows,
                              const std::vector<MatchModel>* columns, int samples = kMaxCodeSamples,
                              const CodeOptions& options = {}, const Execution& execution = {});

}  // namespace flexform::surfaces
