// Every fitted number of the curve distance and of its descriptor. These print the tables below:
//
//   python -m benchmarks fitting/detail
//   python -m benchmarks fitting/descriptor
#pragma once

#include <array>
#include <iterator>

#include "curves/detail/feature.hpp"

namespace flexform::curves {

// A difference of this many in the bytes counts as 1.
constexpr double kDetailUnit = 128;

// The measure, its scale, window and floor, and the fitted weight and cap.
// clang-format off
constexpr Feature kFeatures[] = {
    {Measure::roughness, 2, 0.9, 1e-3, 12, 36},
    {Measure::roughness, 2, 4, 3e-3, 25, 48},
    {Measure::roughness, 3, 0.9, 3e-3, 25, 50},
    {Measure::roughness, 3, 12, 1e-2, 8, 7},
    {Measure::roughness, 4, 0.9, 1e-4, 9, 30},
    {Measure::roughness, 4, 4, 1e-4, 13, 24},
    {Measure::side, 1, 12, 2e-3, 36, 20},
    {Measure::side, 2, 12, 2e-2, 59, 13},
    {Measure::side, 4, 4, 2e-3, 32, 23},
    {Measure::side, 4, 4, 2e-2, 73, 35},
    {Measure::lean, 5, 4, 2e-3, 52, 49},
    {Measure::area, 5, 0, 0, 30, 25},
    {Measure::area, 12, 0, 0, 35, 21},
    {Measure::area, 25, 0, 0, 37, 15},
    {Measure::centre, 3, 0, 0, 71, 66},
    {Measure::reach, 35, 0, 0, 238, 105},
};
// clang-format on

constexpr Index kDetailChannels = std::size(kFeatures);
constexpr Index kTextureChannels = 11;  // they come first

// The descriptor sums up chords across this many of its nodes to each side.
constexpr int kChordReaches[] = {4, 8, 16, 32};

// The descriptor's groups of columns. Each of the first four has an entry for every reach.
enum DescriptorGroup {
  kSortedHeights = 0,
  kSortedLengths = 4,
  kHeightHarmonics = 8,
  kLengthHarmonics = 12,
  kSortedTexture = 16,
  kTextureHarmonics,
  kHandedness,
  kEllipses,
  kHarmonicProducts,
  kOpenHeading,
  kPose,
  kHeading,
  kSize,
  kDescriptorGroups
};
using DescriptorWeights = std::array<double, kDescriptorGroups>;

constexpr DescriptorWeights kDescriptorWeights = {
    1.7,   1.8,   1.8,  1.5,   // sorted heights
    1.3,   0.88,  1.1,  1.6,   // sorted lengths
    0.79,  0.58,  1,    0.94,  // harmonics of heights
    1.2,   1,     0.99, 1.6,   // harmonics of lengths
    0.011, 0.005,              // texture
    5.6,   0.56,  0.15, 0.19,  // handedness to open heading
    1.9,   0.24,  0.11,        // pose, heading and size
};

}  // namespace flexform::curves
