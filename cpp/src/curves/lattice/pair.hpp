// Two curves under comparison, and the nodes of their lattice.
#pragma once

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// Two curves, and the factors that bring them to a common length.
struct Pair {
  const PreparedCurve *a, *b;
  double a_scale, b_scale;
  double detail_weight;
};

// Sample i of a with sample j of b. Those of b are counted in the direction that is matched.
struct Node {
  int i, j;
};

inline int wrap(int i, int count) {
  while (i < 0) i += count;
  while (i >= count) i -= count;
  return i;
}

// The nearest node of a curve cut into `to` segments rather than `from`.
inline int rescale(int node, int from, int to) { return (2 * node * to + from) / (2 * from); }

}  // namespace flexform::curves
