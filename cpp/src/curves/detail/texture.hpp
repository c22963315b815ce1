// Texture: the roughness of a curve, and the way its teeth point, at scales that samples miss.
#pragma once

#include <vector>

#include "curves/detail/scales.hpp"
#include "curves/detail/weights.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// The texture at each sample, from a unit-length curve on at least texture_segments equal segments.
Texture measure_texture(const Vectors& dense, const Options& options);

// The texture at fractional sample numbers, as it reads on the reversed or mirrored curve.
Matrix read_texture(const PreparedCurve& curve, const std::vector<double>& at, bool reversed,
                    bool mirrored);

Texture to_texture(const Matrix& values);

}  // namespace flexform::curves
