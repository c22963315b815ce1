// The matching of section 5, with the exact SE(n) cost in the authors' frame.
#pragma once

#include <memory>

#include "curves/matcher.hpp"

namespace flexform::curves {

// Throws std::invalid_argument for settings under which one pair would take minutes.
std::unique_ptr<Matcher> make_paper_matcher(const Options& options);

}  // namespace flexform::curves
