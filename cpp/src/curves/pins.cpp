#include "curves/pins.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "curves/freedom.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

bool share_landmarks(const PreparedCurve& a, const PreparedCurve& b) {
  return a.landmarks().at.size() > 0 && b.landmarks().at.size() > 0;
}

// `pins` begins with the start. Empty if b would have to turn back.
std::vector<Pin> in_order(std::vector<Pin> pins, double direction, const Options& options) {
  const Pin start = pins.front();
  const double length = segment_count(options);
  for (Pin& pin : pins) {
    pin = {pin.on_a - start.on_a, direction * (pin.on_b - start.on_b)};
    if (!options.closed) continue;
    if (pin.on_a < 0) pin.on_a += length;
    if (pin.on_b < 0) pin.on_b += length;
    // A landmark at the start of one curve may lie just before the start of the other.
    if (pin.on_a < kSameLandmark && pin.on_b > length / 2) pin.on_a = length;
    if (pin.on_b < kSameLandmark && pin.on_a > length / 2) pin.on_b = length;
  }
  pins.push_back({length, length});
  std::sort(pins.begin(), pins.end(),
            [](Pin x, Pin y) { return x.on_a + x.on_b < y.on_a + y.on_b; });

  std::vector<Pin> ordered{start};
  for (std::size_t k = 1; k < pins.size(); ++k) {
    const double on_a = pins[k].on_a - pins[k - 1].on_a, on_b = pins[k].on_b - pins[k - 1].on_b;
    if (on_a < 0 || on_b < 0) return {};
    if (on_a + on_b == 0) continue;  // a landmark on an end of both
    ordered.push_back({start.on_a + pins[k].on_a, start.on_b + direction * pins[k].on_b});
  }
  return ordered;
}

}  // namespace

bool have_pins(const PreparedCurve& a, const PreparedCurve& b, const Options& options) {
  return share_landmarks(a, b) || (options.same_start && options.closed);
}

std::vector<std::vector<Pin>> pin_orders(const PreparedCurve& a, const PreparedCurve& b,
                                         const Options& options) {
  const Vector &on_a = a.landmarks().at, &on_b = b.landmarks().at;
  const Index count = share_landmarks(a, b) ? on_a.size() : 0;
  if (count > 0 && on_b.size() != count) {
    throw std::invalid_argument("one curve has " + std::to_string(count) +
                                " landmarks, and the other " + std::to_string(on_b.size()));
  }
  std::vector<std::vector<Pin>> orders;
  for (const double direction : {1, -1}) {
    if (direction < 0 && !may_reverse(options)) break;
    std::vector<Pin> pins;
    if (!options.closed) pins.push_back({0, direction < 0 ? options.samples - 1.0 : 0});
    if (options.closed && options.same_start) pins.push_back({0, 0});
    for (Index k = 0; k < count; ++k) pins.push_back({on_a[k], on_b[k]});
    pins = in_order(std::move(pins), direction, options);
    if (!pins.empty()) orders.push_back(std::move(pins));
  }
  if (orders.empty())
    throw std::invalid_argument("the landmarks lie in different orders along the curves");
  return orders;
}

std::vector<int> nearest_nodes(const std::vector<double>& positions, int segments) {
  const auto last = static_cast<int>(positions.size()) - 1;
  std::vector<int> nodes{0};
  for (int k = 1; k <= last; ++k) {
    const auto nearest = static_cast<int>(std::lround(positions[k] - positions[0]));
    nodes.push_back(std::clamp(nearest, nodes.back() + 1, segments - (last - k)));
  }
  return nodes;
}

std::vector<double> spread_between(const std::vector<int>& nodes,
                                   const std::vector<double>& positions) {
  std::vector<double> spread;
  for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
    const int steps = nodes[k + 1] - nodes[k];
    for (int step = 0; step < steps; ++step) {
      spread.push_back(positions[k] + (positions[k + 1] - positions[k]) * step / steps);
    }
  }
  spread.push_back(positions.back());
  return spread;
}

}  // namespace flexform::curves
