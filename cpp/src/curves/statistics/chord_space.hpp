// Tangent spaces on a polygon's chords.
//
// As the distant frame recedes, a motion's spin and shift become the parts of its chord across and
// along the line to the origin, and eq. 19, 20 and 37 become linear in the chords. The default
// metric uses that limit, which holds in any pose and at any size. SRV divides each chord by the
// root of its length: those vectors lie on the unit sphere or, when size counts, in a flat space.
#pragma once

#include <memory>

#include "curves/statistics/tangent_space.hpp"
#include "flexform/curves/options.hpp"

namespace flexform::curves {

// The vector that stands for a chord.
enum class Velocity { plain, square_root };

std::unique_ptr<TangentSpace> make_chord_space(Velocity velocity, const Matrix& base, double length,
                                               const Options& options);

}  // namespace flexform::curves
