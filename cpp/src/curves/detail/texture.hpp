// Texture: the roughness of a curve, and the way its teeth point, at scales that samples miss.
#pragma once

#include <vector>

#include "curves/detail/feature.hpp"
#include "curves/prepare/columns.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// The scales are shares of the curve's length. docs/methods/curve-distance.md says how the weights
// were set.
constexpr Feature kTextureFeatures[] = {
    {16, Parity::even},   // roughness at 0.2%
    {25, Parity::even},   // at 0.4%
    {38, Parity::even},   // at 0.8%
    {10, Parity::even},   // at 1.6%
    {50, Parity::side},   // whether the sharper bends at 1.6% are to the left or the right
    {110, Parity::lean},  // whether teeth at 0.2% lean forwards or back
    {125, Parity::lean},  // at 0.4%
};
constexpr Index kTextureChannels = std::size(kTextureFeatures);

// Texture is measured on this many segments, whatever the number of samples.
Index texture_segments(bool closed);

// The texture at each sample, from a unit-length curve on at least texture_segments equal segments.
Texture measure_texture(const Vectors& dense, const Options& options);

// The texture at fractional sample numbers, as it reads on the reversed or mirrored curve.
Matrix read_texture(const PreparedCurve& curve, const std::vector<double>& at, bool reversed,
                    bool mirrored);

Texture to_texture(const Matrix& values);

}  // namespace flexform::curves
