#include "curves/lattice/path_cost.hpp"

#include <algorithm>
#include <cmath>

#include "curves/lattice/search_data.hpp"
#include "curves/pose.hpp"
#include "curves/prepare/resampling.hpp"
#include "curves/tolerances.hpp"
#include "lie/rotation.hpp"

namespace flexform::curves {
namespace {

// Rounding a feature to a byte can go either way for two copies of a curve.
constexpr int kRoundingSlack = 2;
// Differences are capped, so that one feature (noise raises roughness everywhere) or one stretch
// (an occlusion) cannot outweigh the rest.
constexpr unsigned char kLargestFeatureGap = 40;
constexpr int kLargestSampleGap = 240;

int capped_difference(const Detail& x, const Detail& y) {
  const auto* p = reinterpret_cast<const unsigned char*>(x.data());
  const auto* q = reinterpret_cast<const unsigned char*>(y.data());
  unsigned short sum = 0;
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1  // GCC vectorises this neither unrolled, nor with std::min and std::max
#endif
  for (std::size_t k = 0; k < sizeof x; ++k) {
    const unsigned char u = p[k], v = q[k], high = u > v ? u : v, low = u > v ? v : u;
    const auto gap = static_cast<unsigned char>(high - low);
    const unsigned char capped = gap < kLargestFeatureGap ? gap : kLargestFeatureGap;
    sum += capped;
  }
  return std::clamp<int>(sum, kRoundingSlack, kLargestSampleGap) - kRoundingSlack;
}

}  // namespace

PathCost::PathCost(const Options& options, const StepCost& cost, int dimension)
    : options_(options),
      cost_(cost),
      compared_(4 * segment_count(options) * dimension),
      covariance_(dimension, dimension) {}

template <int N>
double PathCost::fit(const double* end, bool mirrored, Matrix& rotation) {
  const int n = fixed_or<N>(covariance_.rows());
  lie::Square<N> sums = lie::Square<N>::Zero(n, n);
  for (const double* a = compared_.data(); a < end; a += 2 * n) {
    for (int r = 0; r < n; ++r) {
      for (int c = 0; c < n; ++c) sums(r, c) += a[r] * a[n + c];
    }
  }
  covariance_ = sums;
  best_pose(covariance_, {mirrored, options_.rotate}, rotation);

  // The gaps are summed anew: subtracting the gain would lose small distances to cancellation.
  const lie::Square<N> turn = rotation;
  double total = 0;
  for (const double* a = compared_.data(); a < end; a += 2 * n) {
    double squared = 0;
    for (int r = 0; r < n; ++r) {
      double gap = a[r];
      for (int c = 0; c < n; ++c) gap -= turn(r, c) * a[n + c];
      squared += gap * gap;
    }
    total += squared;
  }
  return total / segment_count(options_);
}

double PathCost::squared_length(const Pair& pair, const std::vector<Node>& path, bool mirrored,
                                Matrix& rotation) {
  const double* end = cost_.list_vectors(pair, path, compared_.data());
  const double squared =
      with_dimension(covariance_.rows(), [&](auto n) { return fit<n>(end, mirrored, rotation); });
  return squared < kZeroDistance * kZeroDistance ? 0 : squared;
}

double mean_difference(const Pair& pair, const std::vector<Node>& path, bool mirrored) {
  const std::vector<Detail>& a = pair.a->search_data().detail;
  const std::vector<Detail>& b = pair.b->search_data().detail;
  const Detail mask = sign_changes(pair.a->dimension(), path[1].j < path[0].j, mirrored);
  const auto z = static_cast<int>(a.size());
  int sum = 0;
  for (std::size_t k = 1; k < path.size(); ++k) {
    const Node from = path[k - 1], to = path[k];
    const int gap = capped_difference(a[wrap(to.i, z)], change_signs(b[wrap(to.j, z)], mask));
    sum += (to.i - from.i + std::abs(to.j - from.j)) * gap;
  }
  return sum / (2.0 * (path.back().i - path.front().i));
}

}  // namespace flexform::curves
