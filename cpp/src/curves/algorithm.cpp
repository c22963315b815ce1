#include "curves/algorithm.hpp"

#include <stdexcept>

#include "curves/lattice/algorithms.hpp"
#include "curves/paper/algorithm.hpp"

namespace flexform::curves {

const Algorithm& algorithm_of(const Options& options) {
  switch (options.method) {
    case Method::lattice:
      return default_algorithm();
    case Method::paper:
      return paper_algorithm();
    case Method::srv:
      return srv_algorithm();
  }
  throw std::invalid_argument("method is not one of its enum's values");
}

}  // namespace flexform::curves
