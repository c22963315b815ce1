// Eq. 21: the distance between codes under a permutation.
#pragma once

#include "flexform/surfaces/codes.hpp"

namespace flexform::surfaces {

// Fewer points lie so far apart that eq. 3 leaves their codes empty, whatever the shape.
constexpr int kLeastComparedPoints = 50;

// Throws unless `samples` is from kLeastComparedPoints to `most`.
void require_samples(int samples, int most);

// Eq. 21, for the codes of two samples.
double permuted_distance(const SparseCodes& a, const SparseCodes& b, const Indices& target_of);

}  // namespace flexform::surfaces
