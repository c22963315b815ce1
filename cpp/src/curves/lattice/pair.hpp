// Two curves under comparison, and the nodes of their lattice.
#pragma once

#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// One of the curves, and the factor that brings it to the pair's common length.
struct Operand {
  const Matrix* samples;
  const SearchData* data;
  double scale;
};

struct Pair {
  Operand a, b;
  int segments;
  double unit;           // what the scales have divided distances by
  double detail_weight;  // in the search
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
