// Local detail: what the neighbourhood of each sample looks like, whatever the curve's pose.
#pragma once

#include <cstdint>
#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Each sample's texture and features of form as unsigned bytes. Word w of sample i is at [w z + i].
std::vector<std::uint64_t> measure_detail(const Matrix& samples, const Texture& texture,
                                          bool closed);

// A mask of the bytes of a word that change sign on the reversed or mirrored curve.
std::uint64_t sign_changes(int word, Index dimension, bool reversed, bool mirrored);

// Bytes are offset by 128 and are never 0, so no carry crosses from one to the next.
inline std::uint64_t change_signs(std::uint64_t word, std::uint64_t mask) {
  return (word ^ mask) + (mask & 0x0101010101010101);
}

}  // namespace flexform::curves
