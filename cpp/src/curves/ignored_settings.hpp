// A setting that a method would ignore is a mistake, so it is refused.
#pragma once

#include <stdexcept>

#include "flexform/curves/options.hpp"

namespace flexform::curves {

inline void refuse_paper_settings(const Options& options) {
  const PaperOptions& given = options.paper;
  const PaperOptions usual;
  if (given.sampling != usual.sampling || given.alpha != usual.alpha || given.beta != usual.beta ||
      given.window != usual.window) {
    throw std::invalid_argument("sampling, alpha, beta and window are only for the paper's method");
  }
}

// Zero is true of every method, and one is the default.
inline void refuse_detail(const Options& options) {
  if (options.detail != 0 && options.detail != 1) {
    throw std::invalid_argument("detail is only for the default method");
  }
}

}  // namespace flexform::curves
