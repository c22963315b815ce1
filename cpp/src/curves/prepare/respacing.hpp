// Noise and pixel stairs lengthen some stretches of a curve more than others, so equal steps along
// the input are unequal steps along the shape. Steps along the smoothed curve are equal.
#pragma once

#include "curves/prepare/canonical.hpp"

namespace flexform::curves {

// The same number of points of `curve`, in the pose and direction of `even`, at equal steps along
// its smoothing over `sigma` rows. Unless its start is fixed, a closed curve now starts where that
// smoothing is farthest from its centre, which noise hardly moves.
CanonicalSamples respace(const Polyline& curve, const CanonicalSamples& even, double sigma,
                         const Options& options);

}  // namespace flexform::curves
