// The weights of a mean.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

namespace flexform::lie {

// `count` weights that sum to one; equal ones if none are given.
inline std::vector<double> unit_weights(std::vector<double> weights, std::size_t count) {
  if (count == 0) throw std::invalid_argument("a mean needs at least one member");
  if (weights.empty()) weights.assign(count, 1);
  if (weights.size() != count) {
    throw std::invalid_argument("there are " + std::to_string(count) + " members but " +
                                std::to_string(weights.size()) + " weights");
  }
  for (double weight : weights) {
    if (!(std::isfinite(weight) && weight >= 0)) {
      throw std::invalid_argument("weights must be finite and not negative");
    }
  }
  // Summed in sorted order, so that the order of the members leaves no trace.
  std::vector<double> sorted = weights;
  std::sort(sorted.begin(), sorted.end());
  const double largest = sorted.back();
  if (largest == 0) throw std::invalid_argument("the weights are all zero");
  double total = 0;
  for (double weight : sorted) total += weight / largest;
  for (double& weight : weights) weight = weight / largest / total;
  return weights;
}

}  // namespace flexform::lie
