// The search of eq. 34 and 35, which the paper's optimal sampling also starts from.
#pragma once

#include <vector>

#include "flexform/curves/alignment.hpp"

namespace flexform::curves {

// One way to lay the second curve on the first.
struct Shift {
  Index start = 0;
  bool reversed = false;
  bool mirrored = false;
  Matrix rotation;  // eq. 2, after the reflection if there is one
  double gain = 0;  // the inner product of the two point sets that it gives
};

// Every shift that the options allow, the likeliest first. `a` and `b` have equally many points.
std::vector<Shift> all_shifts(const Matrix& a, const Matrix& b, bool closed,
                              const AlignmentOptions& options);

// The shift with the least eq. 20. `a` and `b` stand in the frame.
Shift nearest_shift(const Matrix& a, const Matrix& b, bool closed, Frame frame,
                    const AlignmentOptions& options);

// The points in the shift's order and pose. `density` rows of `points` make one step of the start.
Matrix shifted(const Matrix& points, const Shift& shift, Index density = 1);

}  // namespace flexform::curves
