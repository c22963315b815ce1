// How distance definition 1 prepared a curve. A matrix store knows its shapes only by a hash of
// that, so this is what lets a finished store of that definition be recognised. Do not change it.
#pragma once

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

PreparedCurve::State state_under_definition_1(MatrixView points, const Options& options);

}  // namespace flexform::curves
