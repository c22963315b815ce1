// The normal equations of a chain of unknowns, each tied to the next, and of one more unknown that
// is tied to them all. The last of the chain may be tied to the first.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

struct BorderedSystem {
  // Sets every entry to zero, but for `damping` on the diagonal.
  void reset(Index size, double damping);

  // Leaves the chain's solution in `right`, and spoils the rest. The matrix must be positive
  // definite.
  void solve();

  // Row k of the chain: `next` ties it to k + 1, going round, and `border` to the extra unknown.
  Vector diagonal, next, border, right;
  double corner = 0, corner_right = 0;  // the extra unknown's row

 private:
  Vector first_;  // the first unknown's column
};

}  // namespace flexform::curves
