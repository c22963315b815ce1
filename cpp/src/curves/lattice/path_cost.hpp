// The exact cost of a path that the search, in single precision, has chosen. A path is a list of
// sample numbers that rise on a, and rise or fall on b.
#pragma once

#include <vector>

#include "curves/correspondence.hpp"
#include "curves/lattice/step_cost.hpp"

namespace flexform::curves {

class PathCost {
 public:
  PathCost(const Options& options, const StepCost& cost, int dimension);

  // The two curves at a common length.
  Pair pair_of(const PreparedCurve& a, const PreparedCurve& b) const;

  // Writes the best rotation for this path, the geodesic length under it (eq. 20 in the distant
  // frame, or SRV's), and the distance, which adds local detail.
  void measure(const Pair& pair, const std::vector<Node>& path, bool mirrored,
               Correspondence& result);

 private:
  template <int N>
  double fit(const double* end, bool mirrored, Matrix& rotation);

  Options options_;
  const StepCost& cost_;
  std::vector<double> compared_;  // what StepCost::list_vectors writes
  Matrix covariance_;
};

}  // namespace flexform::curves
