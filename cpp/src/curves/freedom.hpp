// What Options or AlignmentOptions leave free when one curve is laid on another.
#pragma once

#include "flexform/curves/options.hpp"
#include "lie/rotation.hpp"

namespace flexform::curves {

// In radians: from zero, if curves keep their orientation, to pi.
template <class Settings>
double largest_turn(const Settings& options) {
  return options.rotate ? options.max_rotation.value_or(180) / 180 * lie::kPi : 0;
}

// If not, samples keep the axes of the input, against which a limit is measured.
inline bool turns_freely(const Options& options) { return largest_turn(options) == lie::kPi; }

// An open curve whose first point is fixed has only one direction.
template <class Settings>
bool may_reverse(const Settings& options, bool closed) {
  return options.reverse && (closed || !options.same_start);
}

inline bool may_reverse(const Options& options) { return may_reverse(options, options.closed); }

}  // namespace flexform::curves
