// Between fractional sample numbers and positions on the input, which are shares of its length
// from its first point.
#pragma once

#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

Vector positions_on_input(const PreparedCurve& curve, const std::vector<double>& at);

double sample_at(const Placement& placement, double position, const Options& options);

}  // namespace flexform::curves
