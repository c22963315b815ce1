// The method of Demisse, Aouada and Ottersten as published.
#pragma once

#include "curves/algorithm.hpp"

namespace flexform::curves {

const Algorithm& paper_algorithm();

}  // namespace flexform::curves
