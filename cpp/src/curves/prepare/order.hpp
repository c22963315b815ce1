// An order of prepared curves.
#pragma once

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// A total order that no change of pose alters. Matching in this order makes distances symmetric.
bool precedes(const PreparedCurve& a, const PreparedCurve& b, bool keep_size);

}  // namespace flexform::curves
