// Correspondence across a collection of surfaces, and their mean.
#pragma once

#include <optional>
#include <vector>

#include "flexform/surfaces/aligned.hpp"
#include "flexform/surfaces/match.hpp"

namespace flexform::surfaces {

// The mesh of a mean is that of the most central specimen, thinned to this many vertices.
constexpr int kMaxMeanVertices = 20'000;

struct MeanOptions {
  AlignedOptions alignment{};
  std::vector<double> weights{};  // none for equal weights
  // The first template. The mean has its faces, position and, without keep_size, its size. By
  // default it is the most central specimen, in the pose, hand and size of the first.
  std::optional<MatchModel> start{};
  int max_iterations = 10;
  // It stops when the template moves across itself by less than this share of its radius.
  double tolerance = 0.005;
};

// One specimen on the vertices of the mean.
struct AlignedSurface {
  Matrix points;  // (vertices of the mean, 3), laid over the mean
  // Its own vertices x go to scale x rotation x + shift. The rotation is a reflection if mirrored.
  Matrix rotation;
  double scale = 1;
  Vector shift;
  bool mirrored = false;
  bool reliable = true;
};

struct Mean {
  Surface shape;     // the weighted mean of the aligned points
  Matrix landmarks;  // on it, if every specimen has them
  Matrix normals;    // outward, at its vertices
  std::vector<AlignedSurface> aligned;
  int iterations = 0;
  bool converged = false;
};

// Warps a template onto every specimen, averages them, and repeats with the average. Rotations pass
// from specimen to specimen along the shortest tree of their aligned distances.
Mean mean(const std::vector<MatchModel>& specimens, const MeanOptions& options = {},
          const Execution& execution = {});

// Warps `base` onto each specimen, and lays the result over it.
std::vector<AlignedSurface> align_to(const MatchModel& base,
                                     const std::vector<MatchModel>& specimens,
                                     const AlignedOptions& options = {},
                                     const Execution& execution = {});

}  // namespace flexform::surfaces
