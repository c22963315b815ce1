// The two methods that search the lattice.
#pragma once

#include "curves/algorithm.hpp"

namespace flexform::curves {

// Chords and local detail.
const Algorithm& default_algorithm();

// Square-root velocities (Srivastava et al., 2011).
const Algorithm& srv_algorithm();

}  // namespace flexform::curves
