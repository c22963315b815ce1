#include "flexform/curves/options.hpp"

#include "core/settings.hpp"
#include "curves/algorithm.hpp"

namespace flexform::curves {
namespace {

constexpr int kFewestSamples = 4;
constexpr int kMostSamples = 5000;
constexpr int kLargestWeight = 1000000;

}  // namespace

void validate(const Options& options) {
  require_between("samples", options.samples, kFewestSamples, kMostSamples);
  require_between("detail", options.detail, 0, kLargestWeight);
  if (options.max_rotation) {
    require_between("max_rotation", *options.max_rotation, 0, 180);
    if (!options.rotate) throw std::invalid_argument("max_rotation needs rotate, which is off");
  }
  require_enumerator("sampling", options.paper.sampling, Sampling::both);
  require_between("alpha", options.paper.alpha, 0, kLargestWeight);
  require_between("beta", options.paper.beta, 0, kLargestWeight);
  require_between("window", options.paper.window, 0, 2 * kMostSamples);
  algorithm_of(options).check(options);
}

}  // namespace flexform::curves
