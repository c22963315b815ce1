#include "curves/prepare/positions.hpp"

#include <algorithm>
#include <cmath>

#include "curves/prepare/resampling.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {
namespace {

// The number and the offset of each sample, and of the end of a closed curve.
struct OffsetTable {
  OffsetTable(const Placement& placement, const Options& options) {
    const auto segments = static_cast<double>(segment_count(options));
    for (Index k = 0; k < std::min<Index>(placement.offsets.size(), segment_count(options)); ++k) {
      numbers.push_back(static_cast<double>(k));
      offsets.push_back(placement.offsets[k]);
    }
    if (numbers.empty()) numbers = offsets = {0};
    numbers.push_back(segments);
    offsets.push_back(1);
  }

  std::vector<double> numbers, offsets;
};

}  // namespace

Vector positions_on_input(const PreparedCurve& curve, const std::vector<double>& at) {
  const Placement& placement = curve.placement();
  const Options& options = curve.options();
  const OffsetTable table(placement, options);
  Vector positions(at.size());
  for (std::size_t k = 0; k < at.size(); ++k) {
    const double turns = options.closed ? std::floor(at[k] / options.samples) : 0;
    const double offset =
        interpolate(table.numbers, table.offsets, at[k] - turns * options.samples);
    const double position = placement.start + (placement.reversed ? -offset : offset);
    positions[k] = options.closed ? position - std::floor(position + kZeroDistance) : position;
  }
  return positions.cwiseMax(0).cwiseMin(1);
}

double sample_at(const Placement& placement, double position, const Options& options) {
  const OffsetTable table(placement, options);
  double offset = placement.reversed ? placement.start - position : position - placement.start;
  if (options.closed) offset -= std::floor(offset + kZeroDistance);
  return interpolate(table.offsets, table.numbers, std::clamp(offset, 0.0, 1.0));
}

}  // namespace flexform::curves
