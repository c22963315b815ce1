#include "curves/paper/algorithm.hpp"

#include "curves/ignored_settings.hpp"
#include "curves/paper/descent.hpp"
#include "curves/paper/matcher.hpp"
#include "curves/paper/motion_space.hpp"

namespace flexform::curves {
namespace {

class PaperAlgorithm final : public Algorithm {
 public:
  void check(const Options& options) const override {
    refuse_detail(options);
    const PaperOptions& paper = options.paper;
    if (paper.alpha == 0 && paper.beta == 0) {
      throw std::invalid_argument("alpha and beta must not both be zero");
    }
  }

  bool symmetric(const Options& options) const override {
    return options.paper.sampling != Sampling::optimal;
  }
  bool quick(const Options&) const override { return false; }

  Preparation preparation() const override {
    Preparation preparation;
    preparation.midpoints = true;
    preparation.takes_landmarks = false;
    return preparation;
  }

  SearchData search_data(const PreparedCurve::State& state, const Options&) const override {
    return SearchData(state.samples);
  }

  std::unique_ptr<Matcher> make_matcher(const Options& options) const override {
    return make_paper_matcher(options);
  }

  std::unique_ptr<TangentSpace> make_tangent_space(const Matrix& base, double length,
                                                   const Options& options) const override {
    return make_motion_space(base, length, options);
  }

  Observation observe(const Chart& chart, Matcher& matcher,
                      const PreparedCurve& curve) const override {
    return observe_by_match(chart, matcher, curve);
  }

  Outcome average(const Members& members, const PreparedCurve& start, const Options& options,
                  const MeanOptions& settings) const override {
    return descend(members, start, options, settings);
  }
};

}  // namespace

const Algorithm& paper_algorithm() {
  static const PaperAlgorithm algorithm;
  return algorithm;
}

}  // namespace flexform::curves
