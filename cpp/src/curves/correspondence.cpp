#include "curves/correspondence.hpp"

#include <algorithm>
#include <cmath>

#include "curves/prepare/resampling.hpp"

namespace flexform::curves {

Correspondence swapped(Correspondence found) {
  std::swap(found.on_a, found.on_b);
  found.rotation.transposeInPlace();
  if (found.on_a.back() < found.on_a.front()) {
    std::reverse(found.on_a.begin(), found.on_a.end());
    std::reverse(found.on_b.begin(), found.on_b.end());
    for (std::size_t& node : found.pinned) node = found.on_a.size() - 1 - node;
    std::reverse(found.pinned.begin(), found.pinned.end());
  }
  return found;
}

std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options) {
  const double z = options.samples, first = correspondence.on_a.front();
  const double turn_of_b = correspondence.on_b.back() - correspondence.on_b.front();
  std::vector<double> on_a(options.samples);
  for (int i = 0; i < options.samples; ++i)
    on_a[i] = i - (options.closed ? std::floor((i - first) / z) * z : 0);
  std::vector<double> on_b = interpolate(correspondence.on_a, correspondence.on_b, on_a);
  for (int i = 0; i < options.samples; ++i) on_b[i] += (i - on_a[i]) / z * turn_of_b;
  return on_b;
}

}  // namespace flexform::curves
