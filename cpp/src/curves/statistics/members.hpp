// The curves that a mean is taken of, and what every way of finding it does with them.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "curves/correspondence.hpp"
#include "flexform/curves/statistics.hpp"

namespace flexform::curves {

class Chart;
class Matcher;

struct Member {
  const PreparedCurve* curve;
  double weight;
  std::size_t index;  // among the inputs
};
using Members = std::vector<Member>;

// One estimate of the mean, and the members as it sees them.
struct Estimate {
  PreparedCurve shape;
  std::vector<Registration> registrations;
  Vector lengths;   // of the geodesics to the members
  Vector gradient;  // the weighted mean of the tangent vectors
  double variance = 0;
};

struct Outcome {
  Estimate estimate;
  int iterations;
  bool converged;
};

// The variance must stall for this many steps running: matching again can raise it for one.
constexpr int kPatience = 2;

// In an order of their own, so that even the rounding of a sum does not depend on the inputs'.
Members sorted_members(const std::vector<PreparedCurve>& curves, const std::vector<double>& weights,
                       bool keep_size);

// At most `count` members, at equal steps of cumulative weight, that stand for them all.
Members representatives(const Members& members, std::size_t count);

// Of those with landmarks, if any have them.
PreparedCurve medoid(const Members& members, const Options& options);

// What an estimate needs of one member.
struct Observation {
  Registration registration;
  Vector tangent;
  double length;
};

using Observer = std::function<Observation(const Chart&, Matcher&, const PreparedCurve&)>;

Estimate evaluate(const Members& members, const PreparedCurve& shape, const Options& options,
                  const Observer& observe);

// The samples of the next estimate. There are none if the members cancel, as opposite strokes do
// when they may be neither turned nor reversed.
std::optional<Matrix> step(const Estimate& estimate, const Options& options);

// Whether a distance from `curve` is only rounding.
bool negligible(double distance, const PreparedCurve& curve, const Options& options);

}  // namespace flexform::curves
