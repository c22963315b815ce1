#include "curves/lattice/algorithms.hpp"

#include "curves/ignored_settings.hpp"
#include "curves/lattice/matcher.hpp"
#include "curves/statistics/chord_space.hpp"
#include "curves/statistics/fixed_point.hpp"

namespace flexform::curves {
namespace {

// In samples. Without it, one outline sampled from two starts is far from itself.
constexpr double kSmoothing = 0.5;
constexpr int kMostQuickSamples = 400;

class LatticeAlgorithm : public Algorithm {
 public:
  LatticeAlgorithm(const StepCost& cost, Velocity velocity) : cost_(cost), velocity_(velocity) {}

  void check(const Options& options) const override { refuse_paper_settings(options); }

  bool quick(const Options& options) const override {
    return !options.thorough && options.samples <= kMostQuickSamples;
  }

  SearchData search_data(const PreparedCurve::State& state, const Options& options) const override {
    return {state, options, cost_};
  }

  std::unique_ptr<Matcher> make_matcher(const Options& options) const override {
    return make_lattice_matcher(options, cost_, velocity_);
  }

  double unit(double length) const override { return cost_.unit(length); }

  std::unique_ptr<TangentSpace> make_tangent_space(const Matrix& base, double length,
                                                   const Options& options) const override {
    return make_chord_space(velocity_, base, length, options);
  }

  Observation observe(const Chart& chart, Matcher& matcher,
                      const PreparedCurve& curve) const override {
    return observe_by_warp(chart, matcher, curve);
  }

  Outcome average(const Members& members, const PreparedCurve& start, const Options& options,
                  const MeanOptions& settings) const override {
    return find_fixed_point(members, start, options, settings);
  }

 private:
  const StepCost& cost_;
  Velocity velocity_;
};

class DefaultAlgorithm final : public LatticeAlgorithm {
 public:
  DefaultAlgorithm() : LatticeAlgorithm(chord_cost(), Velocity::plain) {}

  Preparation preparation() const override {
    Preparation preparation;
    preparation.smoothing = kSmoothing;
    preparation.texture = true;
    return preparation;
  }
};

class SrvAlgorithm final : public LatticeAlgorithm {
 public:
  SrvAlgorithm() : LatticeAlgorithm(srv_cost(), Velocity::square_root) {}

  void check(const Options& options) const override {
    LatticeAlgorithm::check(options);
    refuse_detail(options);
  }

  Preparation preparation() const override { return {}; }
};

}  // namespace

const Algorithm& default_algorithm() {
  static const DefaultAlgorithm algorithm;
  return algorithm;
}

const Algorithm& srv_algorithm() {
  static const SrvAlgorithm algorithm;
  return algorithm;
}

}  // namespace flexform::curves
