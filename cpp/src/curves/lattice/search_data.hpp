// What the lattice search needs of one curve, derived once.
#pragma once

#include <vector>

#include "curves/detail/detail.hpp"
#include "curves/lattice/step_cost.hpp"

namespace flexform::curves {

// The search compares candidates on few segments, and then refines the best on all of them.
int coarse_segments(const Options& options);

// Arrays hold all of the first coordinate, then all of the second, and so on.
struct SearchData {
  // For a method that does not search the lattice: only `spread`.
  explicit SearchData(const Matrix& samples);
  // Only `fine` and `detail`, for a search that needs no candidates.
  SearchData(const Matrix& samples, std::vector<Detail> detail, bool closed, const StepCost& cost);
  SearchData(const PreparedCurve::State& state, const Options& options, const StepCost& cost);

  // Segments in units of the mean one; for SRV, their square-root velocities.
  std::vector<float> fine, coarse;
  std::vector<float> coarse_points;  // where the coarse segments start, centred
  std::vector<Detail> detail;        // only for a curve with texture
  int turning = 0;    // 1 or -1 for a planar outline with a clear inside, and otherwise 0
  double spread = 0;  // the mean squared radius, by which a pair is put in order
};

}  // namespace flexform::curves
