// The tangent space of SE(n)^z. A vector holds the spin and then the shift of each motion.
#pragma once

#include <memory>

#include "curves/statistics/tangent_space.hpp"
#include "flexform/curves/options.hpp"

namespace flexform::curves {

std::unique_ptr<TangentSpace> make_motion_space(const Matrix& base, double length,
                                                const Options& options);

}  // namespace flexform::curves
