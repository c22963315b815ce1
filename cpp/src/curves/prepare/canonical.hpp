// A start, direction and pose that depend only on the shape. Sampling from any other start would
// move a curve by a good part of the distance to its nearest neighbour.
#pragma once

#include "curves/prepare/polyline.hpp"
#include "flexform/curves/options.hpp"

namespace flexform::curves {

struct CanonicalSamples {
  Vectors points;  // points * axes lie on the polyline
  Matrix axes;
  double start = 0;
  bool reversed = false;
  Scalars offsets = {};  // as in Placement
};

// Of the starts, directions and mirror images that the options make equal, the lexicographically
// least `count` samples.
CanonicalSamples canonical_samples(const Polyline& curve, Index count, const Options& options);

}  // namespace flexform::curves
