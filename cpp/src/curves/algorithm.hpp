// All that differs between the methods. Nothing else asks which one is in use.
#pragma once

#include <memory>

#include "curves/lattice/search_data.hpp"
#include "curves/matcher.hpp"
#include "curves/statistics/members.hpp"
#include "curves/statistics/tangent_space.hpp"

namespace flexform::curves {

// What a method needs of a prepared curve.
struct Preparation {
  // Of the samples, in their spacings. Smoothed samples are also spaced along the smoothed curve.
  double smoothing = 0;
  bool texture = false;
  bool midpoints = false;
  bool takes_landmarks = true;
};

class Algorithm {
 public:
  virtual ~Algorithm() = default;

  // Throws std::invalid_argument for a setting that the method would ignore.
  virtual void check(const Options& options) const = 0;
  virtual bool symmetric(const Options&) const { return true; }
  // Whether one pair takes about as long as starting a thread, or less.
  virtual bool quick(const Options& options) const = 0;

  virtual Preparation preparation() const = 0;
  virtual SearchData search_data(const PreparedCurve::State& state,
                                 const Options& options) const = 0;
  virtual std::unique_ptr<Matcher> make_matcher(const Options& options) const = 0;

  // What distances grow by when size counts, between curves of this length.
  virtual double unit(double length) const { return length; }
  // `base` has unit length, and `length` is that of the curve that it stands for.
  virtual std::unique_ptr<TangentSpace> make_tangent_space(const Matrix& base, double length,
                                                           const Options& options) const = 0;
  // A curve as the base of `chart` sees it.
  virtual Observation observe(const Chart& chart, Matcher& matcher,
                              const PreparedCurve& curve) const = 0;
  virtual Outcome average(const Members& members, const PreparedCurve& start,
                          const Options& options, const MeanOptions& settings) const = 0;
};

// Throws std::invalid_argument if options.method names none.
const Algorithm& algorithm_of(const Options& options);

}  // namespace flexform::curves
