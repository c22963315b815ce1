// What counts as equal, as nothing, or as too large, for curves.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

constexpr Index kMostDimensions = 64;

// Squares of coordinates, and their sums, stay finite and normal.
constexpr double kLargestCoordinate = 1e140, kSmallestExtent = 1e-140;

// An edge shorter than this share of the curve's extent is a repeated point.
constexpr double kShortestEdge = 1e-11;
// A last point this near to the first, as a share of the length, only closes the curve.
constexpr double kClosingGap = 1e-11;

// Landmarks this near to each other, in samples, are at one place.
constexpr double kSameLandmark = 1e-6;

// Unit-length curves this near to each other are copies.
constexpr double kSameShape = 1e-7;
// What rounding leaves of the distance between a unit-length curve and itself.
constexpr double kZeroDistance = 1e-12;

}  // namespace flexform::curves
