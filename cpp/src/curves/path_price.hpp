// The exact price of a path that the search, in single precision, has chosen. A path is a list of
// sample numbers that rise on a, and rise or fall on b.
#pragma once

#include <vector>

#include "curves/lattice.hpp"

namespace flexform::curves {

class PathPrice {
 public:
  PathPrice(const Options& options, int dimension);

  // The squared geodesic length (eq. 20 in the distant frame), or SRV's squared L2 distance, under
  // the best rotation for this path. Writes that rotation.
  double squared_length(const Pair& pair, const std::vector<Node>& path, bool mirrored,
                        double* rotation);

 private:
  template <int Dimension>
  double* list_chords(const Pair& pair, const std::vector<Node>& path);
  double* list_velocities(const Pair& pair, const std::vector<Node>& path);
  template <int Dimension>
  double fit(const Pair& pair, const std::vector<Node>& path, bool mirrored, double* rotation);

  Options options_;
  int dimension_, segments_;
  std::vector<double> compared_;  // pairs of weighted vectors, one of a and one of b
  std::vector<double> covariance_;
};

// The capped L1 difference in local detail, in bytes, averaged along the path.
double mean_difference(const Pair& pair, const std::vector<Node>& path, bool mirrored);

}  // namespace flexform::curves
