// Sameness and order of prepared curves.
#pragma once

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Whether the samples agree, but for rounding.
bool are_copies(const PreparedCurve& a, const PreparedCurve& b);

// A total order that no change of pose alters. Matching in this order makes distances symmetric.
bool precedes(const PreparedCurve& a, const PreparedCurve& b, bool keep_size);

}  // namespace flexform::curves
