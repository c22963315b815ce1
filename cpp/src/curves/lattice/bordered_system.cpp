#include "curves/lattice/bordered_system.hpp"

namespace flexform::curves {

void BorderedSystem::reset(Index size, double damping) {
  diagonal.setConstant(size, damping);
  for (Vector* column : {&next, &border, &right, &first_}) column->setZero(size);
  corner = damping;
  corner_right = 0;
}

// Gaussian elimination of rows 1, 2, ... leaves two equations, in the first and the extra unknown.
void BorderedSystem::solve() {
  const Index last = diagonal.size() - 1;
  first_[1] = next[0];
  first_[last] += next[last];
  for (Index k = 1; k <= last; ++k) {
    const double pivot = diagonal[k] = 1 / diagonal[k];
    diagonal[0] -= first_[k] * first_[k] * pivot;
    border[0] -= first_[k] * border[k] * pivot;
    right[0] -= first_[k] * right[k] * pivot;
    corner -= border[k] * border[k] * pivot;
    corner_right -= border[k] * right[k] * pivot;
    if (k == last) break;
    const double factor = next[k] * pivot;
    diagonal[k + 1] -= factor * next[k];
    first_[k + 1] -= factor * first_[k];
    border[k + 1] -= factor * border[k];
    right[k + 1] -= factor * right[k];
  }
  const double determinant = diagonal[0] * corner - border[0] * border[0];
  const double extra = (diagonal[0] * corner_right - border[0] * right[0]) / determinant;
  right[0] = (corner * right[0] - border[0] * corner_right) / determinant;
  for (Index k = last; k >= 1; --k) {
    const double following = k == last ? 0 : next[k] * right[k + 1];
    right[k] = (right[k] - first_[k] * right[0] - border[k] * extra - following) * diagonal[k];
  }
}

}  // namespace flexform::curves
