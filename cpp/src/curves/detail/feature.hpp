// What the features of local detail have in common.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "flexform/matrix.hpp"

namespace flexform::curves {

// When a feature changes sign.
enum class Parity {
  even,       // never
  side,       // left from right: on reversing or mirroring a planar curve
  lean,       // on mirroring a planar curve
  direction,  // ahead from behind: on reversing
};

inline bool changes_sign(Parity parity, Index dimension, bool reversed, bool mirrored) {
  if (parity == Parity::direction) return reversed;
  if (parity == Parity::even || dimension > 2) return false;
  return parity == Parity::side ? reversed != mirrored : mirrored;
}

// A feature is stored as a byte, times its weight, so that L1 differences of bytes are costs.
struct Feature {
  double weight;
  Parity parity;
};

inline std::int8_t to_byte(double value) {
  return static_cast<std::int8_t>(
      static_cast<int>(std::min(std::max(value, -127.0), 127.0) + 128.5) - 128);
}

}  // namespace flexform::curves
