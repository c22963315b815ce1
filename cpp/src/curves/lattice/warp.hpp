// Continuous correspondence. The lattice moves in whole samples, and its steps would enter
// statistics as variance. From its path, z pairs of points slide along smoothed copies of the
// curves, to minimise
//
//   the mean of |v(chord of a) - R v(chord of b)|^2 + stiffness (step on b - step on a)^2
//               + weight |point of a - R point of b|^2
//
// where v is the method's Velocity. The minimum moves smoothly with the curves.
#pragma once

#include <memory>
#include <vector>

#include "curves/correspondence.hpp"
#include "curves/statistics/chord_space.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

enum class Sliding {
  second,  // the points of a stay at its samples, or at even steps between its landmarks
  both,    // the pairs stay at even steps along the matching, which treats the curves alike
};

// Holds scratch space: use one a thread.
class Warper {
 public:
  virtual ~Warper() = default;

  // Warps the paths, which are the rival poses of one pair, and returns the one that fits best. It
  // has a node for the start, and one for the end of each segment.
  virtual Correspondence best_warp(const PreparedCurve& a, const PreparedCurve& b,
                                   const std::vector<Correspondence>& paths, Sliding sliding) = 0;
};

std::unique_ptr<Warper> make_warper(const Options& options, Velocity velocity, Index dimension);

}  // namespace flexform::curves
