#include "curves/paper/algorithm.hpp"

#include "curves/ignored_settings.hpp"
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
    return preparation;
  }

  SearchData search_data(const PreparedCurve::State& state, const Options&) const override {
    return SearchData(state.samples);
  }

  std::unique_ptr<Matcher> make_matcher(const Options& options) const override {
    return make_paper_matcher(options);
  }

  // The samplers chose z points already.
  MatchedPoints matched_points(const Correspondence& match, const Options& options) const override {
    return {{match.on_a.begin(), match.on_a.begin() + options.samples},
            {match.on_b.begin(), match.on_b.begin() + options.samples}};
  }

  std::unique_ptr<TangentSpace> make_tangent_space(const Matrix& base, double length,
                                                   const Options& options) const override {
    return make_motion_space(base, length, options);
  }
};

}  // namespace

const Algorithm& paper_algorithm() {
  static const PaperAlgorithm algorithm;
  return algorithm;
}

}  // namespace flexform::curves
