// The search for a path through pins. Both curves are sampled anew, so that each pin is a node on
// the lattice's diagonal however unequal the stretches between pins are. Each stretch is then one
// pass.
#pragma once

#include <vector>

#include "curves/lattice/lattice.hpp"
#include "curves/lattice/path_cost.hpp"
#include "curves/pins.hpp"

namespace flexform::curves {

class PinnedSearch {
 public:
  PinnedSearch(const Options& options, const StepCost& cost, double window, int dimension);

  // The best path for each direction and mirror image that the pins and options allow, the
  // shortest first.
  std::vector<Correspondence> rivals(const PreparedCurve& a, const PreparedCurve& b);

 private:
  // Nodes are of the new samples, with b's in the direction that is matched.
  Correspondence search(const Pair& pair, const std::vector<int>& pinned, bool mirrored,
                        bool diagonal);

  Options options_;
  const StepCost& cost_;
  Lattice lattice_;
  PathCost path_cost_;
  std::vector<Node> path_;
};

}  // namespace flexform::curves
