#include "curves/pose.hpp"

#include <cmath>

#include "lie/procrustes.hpp"
#include "lie/rotation.hpp"

namespace flexform::curves {
namespace {

constexpr int kBisections = 40;

// A turn by an angle t in one plane has the trace n - 2 + 2 cos t. The best rotation whose trace is
// at least that is, by Lagrange, the best for the covariance plus some multiple of the identity.
void pull_within(const Matrix& covariance, double angle, Matrix& rotation) {
  const Index n = covariance.rows();
  const double cosine = std::cos(angle), least_trace = static_cast<double>(n - 2) + 2 * cosine;
  if (rotation.trace() >= least_trace) return;
  if (n == 2) {
    const double sine = std::copysign(std::sin(angle), rotation(1, 0));
    rotation << cosine, -sine, sine, cosine;
    return;
  }
  Matrix blend(n, n), trial(n, n);
  rotation.setIdentity();
  double too_little = 0, enough = 1;
  for (int step = 0; step < kBisections; ++step) {
    const double share = (too_little + enough) / 2;
    blend = (1 - share) / covariance.norm() * covariance + share * Matrix::Identity(n, n);
    lie::best_rotation(blend, trial);
    if (trial.trace() < least_trace) {
      too_little = share;
    } else {
      enough = share;
      rotation = trial;
    }
  }
}

}  // namespace

double best_pose(Matrix& covariance, PoseFreedom freedom, Matrix& rotation) {
  if (freedom.mirrored) covariance.col(0) *= -1;
  double gain = 0;
  if (freedom.largest_turn > 0) {
    gain = lie::best_rotation(covariance, rotation);
  } else {
    rotation.setIdentity();
  }
  if (freedom.largest_turn < lie::kPi) {
    pull_within(covariance, freedom.largest_turn, rotation);
    gain = covariance.cwiseProduct(rotation).sum();
  }
  if (freedom.mirrored) rotation.col(0) *= -1;
  return gain;
}

}  // namespace flexform::curves
