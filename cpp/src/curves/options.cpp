#include "flexform/curves/options.hpp"

#include <stdexcept>
#include <string>

namespace flexform::curves {
namespace {

constexpr int kFewestSamples = 4;
constexpr int kMostSamples = 5000;
constexpr int kLargestWeight = 1000000;

void require_between(const char* name, double value, int low, int high) {
  if (value >= low && value <= high) return;
  throw std::invalid_argument(std::string(name) + " must be between " + std::to_string(low) +
                              " and " + std::to_string(high));
}

}  // namespace

void validate(const Options& options) {
  require_between("samples", options.samples, kFewestSamples, kMostSamples);
  require_between("detail", options.detail, 0, kLargestWeight);
  require_between("alpha", options.paper.alpha, 0, kLargestWeight);
  require_between("beta", options.paper.beta, 0, kLargestWeight);
  require_between("window", options.paper.window, 0, 2 * kMostSamples);
  if (options.paper.alpha == 0 && options.paper.beta == 0) {
    throw std::invalid_argument("alpha and beta must not both be zero");
  }
}

}  // namespace flexform::curves
