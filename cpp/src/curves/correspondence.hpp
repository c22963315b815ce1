// A matching of two curves.
#pragma once

#include <vector>

#include "flexform/curves/options.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

struct Correspondence {
  // The nodes of a monotone, piecewise-linear matching, as fractional sample numbers. `on_a` rises;
  // `on_b` rises, or falls if the samples are matched in opposite directions. On closed curves the
  // numbers are not wrapped, and the last node is the first again, z further on (or back).
  std::vector<double> on_a, on_b;
  // b.samples() * rotation^T faces a.samples(). It reflects if the mirror image matched best.
  Matrix rotation;
  double distance = 0;
  double geodesic_length = 0;
};

// Fractional sample numbers of z points on each curve.
struct MatchedPoints {
  std::vector<double> on_a, on_b;
};

// Points at equal steps along the matching, which treats the curves alike.
MatchedPoints evenly_along(const Correspondence& match, int count);

// The same matching, seen from the second curve.
Correspondence swapped(Correspondence found);

// The piecewise-linear function through (x, y), where x never falls.
double interpolate(const std::vector<double>& x, const std::vector<double>& y, double at);

// Where a's samples 0, 1, ..., z - 1 fall on b.
std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options);

}  // namespace flexform::curves
