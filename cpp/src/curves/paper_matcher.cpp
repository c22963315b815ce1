#include <stdexcept>

#include "curves/matcher.hpp"

namespace flexform::curves {

std::unique_ptr<Matcher> make_paper_matcher(const Options&) {
  throw std::logic_error("the paper's matching is not built yet");
}

}  // namespace flexform::curves
