// A curve blurred at doubling scales, and what each blur takes away.
#pragma once

#include <vector>

#include "curves/prepare/columns.hpp"

namespace flexform::curves {

// Texture is measured on this many segments, whatever the number of samples.
Index texture_segments(bool closed);

// Squares, averaged in a hundred bins along the curve. The height is how far one more blur moves
// the curve sideways, in units of the scale, and the slope is how far it turns it. A signed square
// keeps the sign, which exists only in the plane.
struct ScaleMoments {
  Scalars height, signed_height, slope, signed_slope;
};

// Entry s is for a scale of about 2^s / 800 of the length; those before `finest` are empty. `dense`
// has unit length, and at least texture_segments equal segments.
std::vector<ScaleMoments> scale_moments(const Vectors& dense, bool closed, int finest,
                                        int coarsest);

}  // namespace flexform::curves
