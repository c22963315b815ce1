// Local detail: what the neighbourhood of each sample looks like, whatever the curve's pose.
#pragma once

#include <cstdint>
#include <vector>

#include "flexform/matrix.hpp"

namespace flexform::curves {

constexpr Index kTextureChannels = 2;

// The texture at every `stride`-th point of a densely sampled curve of unit length.
Matrix measure_texture(const Matrix& dense, Index stride, bool closed);

// Each sample's features as bytes, weighted so that their L1 difference is the cost of matching
// two samples. Word w of sample i is at [w z + i].
std::vector<std::uint64_t> measure_detail(const Matrix& samples, const Matrix& texture,
                                          bool closed);

// The bits to invert in a word to get the features of the reversed or mirrored curve.
std::uint64_t detail_inversion(int word, Index dimension, bool reversed, bool mirrored);

}  // namespace flexform::curves
