// Curves as seen from one base curve: matched to it, and read at its samples.
#pragma once

#include <memory>
#include <vector>

#include "curves/algorithm.hpp"
#include "flexform/curves/metric.hpp"

namespace flexform::curves {

// The options that the statistics match with.
Options without_detail(Options options);

// Metric::check for a curve that is not one of a collection, and so has no index to report.
void check_base(const Metric& metric, const PreparedCurve& base);

// A matcher for each worker of a parallel loop over `tasks`.
std::vector<std::unique_ptr<Matcher>> make_matchers(const Options& options, std::size_t tasks);

class Chart {
 public:
  Chart(PreparedCurve base, const Options& options);

  const PreparedCurve& base() const { return base_; }
  const TangentSpace& space() const { return *space_; }

  // The points that were read, in the frame of the base's samples and ready for space().
  Matrix points(const PreparedCurve& curve, const Registration& registration) const;

  // The same as Procrustes coordinates: see aligned_points.
  Matrix coordinates(const PreparedCurve& curve, const Registration& registration) const;

 private:
  PreparedCurve base_;
  Options options_;
  std::unique_ptr<TangentSpace> space_;
};

}  // namespace flexform::curves
