// The default matching, and SRV's: a search of the lattice, and for statistics a continuous warp.
#pragma once

#include <memory>

#include "curves/lattice/step_cost.hpp"
#include "curves/matcher.hpp"
#include "curves/statistics/chord_space.hpp"

namespace flexform::curves {

std::unique_ptr<Matcher> make_lattice_matcher(const Options& options, const StepCost& cost,
                                              Velocity velocity);

}  // namespace flexform::curves
