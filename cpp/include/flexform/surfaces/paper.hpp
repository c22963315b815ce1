// The distance of Gao and Zhou as published: eq. 27, under the permutation that QR factors and
// greedy matching give (eq. 28-30). It depends on the vertex order and does not separate shapes;
// it is here to reproduce the paper.
#pragma once

#include <vector>

#include "flexform/execution.hpp"
#include "flexform/surfaces/codes.hpp"

namespace flexform::surfaces {

// The factors are dense: time grows as the cube of the count, and memory as its square.
constexpr int kMaxPaperPoints = 4000;

struct PaperOptions {
  CodeOptions codes{CodeModel::sparse};
  // At most this many farthest-point samples of each surface; 0 for every vertex. Of two surfaces
  // with unequal counts, the larger is always sampled down.
  int samples = 0;
};

struct PaperMatch {
  double distance = 0;
  Indices target_of;  // a vertex that was not sampled follows the nearest that was
};

// Throws std::invalid_argument if the method cannot take this surface.
void validate(const Surface& surface, const PaperOptions& options, const Execution& execution = {});

// A bad surface throws ShapeError.
PaperMatch paper_match(const Surface& a, const Surface& b, const PaperOptions& options = {},
                       const Execution& execution = {});

// Symmetric. With null `columns`, the rows are compared with each other.
Matrix paper_distances(const std::vector<Surface>& rows, const std::vector<Surface>* columns,
                       const PaperOptions& options = {}, const Execution& execution = {});

}  // namespace flexform::surfaces
