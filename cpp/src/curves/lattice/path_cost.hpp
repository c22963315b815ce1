// The exact cost of a path that the search, in single precision, has chosen. A path is a list of
// sample numbers that rise on a, and rise or fall on b.
#pragma once

#include <vector>

#include "curves/lattice/step_cost.hpp"

namespace flexform::curves {

class PathCost {
 public:
  PathCost(const Options& options, const StepCost& cost, int dimension);

  // The squared geodesic length (eq. 20 in the distant frame), or SRV's squared L2 distance, under
  // the best rotation for this path. Writes that rotation.
  double squared_length(const Pair& pair, const std::vector<Node>& path, bool mirrored,
                        Matrix& rotation);

 private:
  template <int N>
  double fit(const double* end, bool mirrored, Matrix& rotation);

  Options options_;
  const StepCost& cost_;
  std::vector<double> compared_;  // what StepCost::list_vectors writes
  Matrix covariance_;
};

// The capped L1 difference in local detail, in bytes, averaged along the path.
double mean_difference(const Pair& pair, const std::vector<Node>& path, bool mirrored);

}  // namespace flexform::curves
