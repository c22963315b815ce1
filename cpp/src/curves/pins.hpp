// Pairs of points that a matching must pass through: landmarks, and the first points of curves that
// share their start.
#pragma once

#include <vector>

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Fractional sample numbers, as the nodes of a Correspondence have them.
struct Pin {
  double on_a, on_b;
};

bool have_pins(const PreparedCurve& a, const PreparedCurve& b, const Options& options);

// The pins in order, from the start of the matching to its end, for each direction of b in which
// they allow one. Throws std::invalid_argument if there is none, or if the landmarks differ in
// number.
std::vector<std::vector<Pin>> pin_orders(const PreparedCurve& a, const PreparedCurve& b,
                                         const Options& options);

// A node for each of some rising positions, which run from the start of a matching to its end: the
// nearest of `segments` even steps that leaves the others a node of their own.
std::vector<int> nearest_nodes(const std::vector<double>& positions, int segments);

// A position for each node, from 0 to nodes.back(), at even steps between the given ones.
std::vector<double> spread_between(const std::vector<int>& nodes,
                                   const std::vector<double>& positions);

}  // namespace flexform::curves
