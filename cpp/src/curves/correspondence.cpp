#include "curves/correspondence.hpp"

#include <algorithm>
#include <cmath>

namespace flexform::curves {

MatchedPoints evenly_along(const Correspondence& match, int count) {
  std::vector<double> along(match.on_a.size());
  for (std::size_t k = 0; k < along.size(); ++k) {
    along[k] = (match.on_a[k] - match.on_a[0] + std::abs(match.on_b[k] - match.on_b[0])) / 2;
  }
  MatchedPoints points;
  for (int k = 0; k < count; ++k) {
    points.on_a.push_back(interpolate(along, match.on_a, k));
    points.on_b.push_back(interpolate(along, match.on_b, k));
  }
  return points;
}

Correspondence swapped(Correspondence found) {
  std::swap(found.on_a, found.on_b);
  found.rotation.transposeInPlace();
  if (found.on_a.back() < found.on_a.front()) {
    std::reverse(found.on_a.begin(), found.on_a.end());
    std::reverse(found.on_b.begin(), found.on_b.end());
  }
  return found;
}

double interpolate(const std::vector<double>& x, const std::vector<double>& y, double at) {
  const auto next = std::upper_bound(x.begin() + 1, x.end() - 1, at) - x.begin();
  const double span = x[next] - x[next - 1];
  return span > 0 ? y[next - 1] + (at - x[next - 1]) / span * (y[next] - y[next - 1]) : y[next];
}

std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options) {
  const double z = options.samples, first = correspondence.on_a.front();
  const double turn_of_b = correspondence.on_b.back() - correspondence.on_b.front();
  std::vector<double> on_b(options.samples);
  for (int i = 0; i < options.samples; ++i) {
    const double turns = options.closed ? std::floor((i - first) / z) : 0;
    on_b[i] =
        interpolate(correspondence.on_a, correspondence.on_b, i - turns * z) + turns * turn_of_b;
  }
  return on_b;
}

}  // namespace flexform::curves
