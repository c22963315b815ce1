// A matching of two curves.
#pragma once

#include <vector>

#include "flexform/curves/options.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

struct Correspondence {
  // The nodes of a monotone, piecewise-linear matching, as fractional sample numbers. `on_a` rises;
  // `on_b` rises, or falls if the samples are matched in opposite directions. On closed curves the
  // numbers are not wrapped, and the last node is the first again, z further on (or back).
  std::vector<double> on_a, on_b;
  // The nodes that landmarks or a shared start hold in place, in rising order.
  std::vector<std::size_t> pinned;
  // b.samples() * rotation^T faces a.samples(). It reflects if the mirror image matched best.
  Matrix rotation;
  double distance = 0;
  double geodesic_length = 0;

  bool reversed() const { return on_b.back() < on_b.front(); }
};

// A curve as seen from a base curve.
struct Registration {
  std::vector<double> at;  // where the base's samples fall on the curve
  Matrix rotation;         // turns the curve's samples to face the base's
};

// The same matching, seen from the second curve.
Correspondence swapped(Correspondence found);

// Where a's samples 0, 1, ..., z - 1 fall on b.
std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options);

}  // namespace flexform::curves
