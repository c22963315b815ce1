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

constexpr Feature kFeatures[] = {
    {Measure::roughness, 2, 4, 1e-2, 24, 28},
    {Measure::roughness, 3, 0.9, 1e-3, 38, 98},
    {Measure::roughness, 4, 0.9, 1e-4, 10, 31},
    {Measure::roughness, 4, 4, 1e-4, 10, 19},
    {Measure::side, 2, 12, 2e-3, 18, 10},
    {Measure::side, 4, 4, 2e-2, 128, 63},
    {Measure::side, 4, 12, 2e-3, 13, 8},
    {Measure::lean, 4, 12, 2e-3, 11, 6},
    {Measure::lean, 5, 4, 2e-3, 46, 47},
    {Measure::area, 3, 0, 0, 15, 12},
    {Measure::area, 5, 0, 0, 10, 8},
    {Measure::area, 8, 0, 0, 10, 7},
    {Measure::area, 25, 0, 0, 87, 35},
    {Measure::departure, 18, 0, 0, 22, 22},
    {Measure::slant, 12, 0, 0, 62, 58},
    {Measure::reach, 35, 0, 0, 112, 47},
};

constexpr Index kDetailChannels = std::size(kFeatures);
constexpr Index kTextureChannels = 9;  // they come first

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
