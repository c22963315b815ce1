// The default matching, and SRV's: candidates are compared on a coarse lattice, the best are
// refined on the full one, and the winning path's cost is found again in double precision.
#pragma once

#include <memory>

#include "curves/lattice/step_cost.hpp"
#include "curves/matcher.hpp"

namespace flexform::curves {

std::unique_ptr<Matcher> make_lattice_matcher(const Options& options, const StepCost& cost);

}  // namespace flexform::curves
