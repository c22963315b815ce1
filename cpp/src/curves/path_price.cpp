#include "curves/path_price.hpp"

#include <algorithm>
#include <cmath>

#include "curves/candidates.hpp"
#include "curves/search_data.hpp"

namespace flexform::curves {
namespace {

// Rounding a feature to a byte can go either way for two copies of a curve.
constexpr int kRoundingSlack = 2;
// What the rounding of the rotation leaves between a curve and itself.
constexpr double kNothing = 1e-24;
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

PathPrice::PathPrice(const Options& options, int dimension)
    : options_(options),
      dimension_(dimension),
      segments_(fine_segments(options)),
      compared_(4 * segments_ * dimension),
      covariance_(dimension * dimension) {}

// A step compares two chords, with weight 2 / (di + dj).
template <int Dimension>
double* PathPrice::list_chords(const Pair& pair, const std::vector<Node>& path) {
  const int n = Dimension > 0 ? Dimension : dimension_, z = options_.samples;
  const double roots[] = {1, std::sqrt(2 / 3.0), std::sqrt(2 / 4.0)};
  const double *a = pair.a->samples().data(), *b = pair.b->samples().data();
  const double a_scale = pair.a_scale * segments_, b_scale = pair.b_scale * segments_;
  const double *a_from = a + wrap(path[0].i, z) * n, *b_from = b + wrap(path[0].j, z) * n;
  double* out = compared_.data();
  for (std::size_t k = 1; k < path.size(); ++k, out += 2 * n) {
    const double *a_to = a + wrap(path[k].i, z) * n, *b_to = b + wrap(path[k].j, z) * n;
    const double root = roots[path[k].i - path[k - 1].i + std::abs(path[k].j - path[k - 1].j) - 2];
    for (int c = 0; c < n; ++c) {
      out[c] = root * a_scale * (a_to[c] - a_from[c]);
      out[n + c] = root * b_scale * (b_to[c] - b_from[c]);
    }
    a_from = a_to;
    b_from = b_to;
  }
  return out;
}

// A step spreads one segment's square-root velocity over each of the segments that it faces.
double* PathPrice::list_velocities(const Pair& pair, const std::vector<Node>& path) {
  const int n = dimension_, z = options_.samples, direction = path[1].j > path[0].j ? 1 : -1;
  double* out = compared_.data();
  const auto list = [&](const PreparedCurve& curve, int from, int to, double scale, int pieces) {
    const double* p = curve.samples().data() + wrap(from, z) * n;
    const double* q = curve.samples().data() + wrap(to, z) * n;
    double squared = 0;
    for (int c = 0; c < n; ++c) squared += (q[c] - p[c]) * (q[c] - p[c]);
    const double factor =
        squared > 0 ? scale * std::sqrt(segments_ / (pieces * std::sqrt(squared))) : 0;
    for (int c = 0; c < n; ++c) *out++ = factor * (q[c] - p[c]);
  };
  for (std::size_t k = 0; k + 1 < path.size(); ++k) {
    const int di = path[k + 1].i - path[k].i, dj = std::abs(path[k + 1].j - path[k].j);
    for (int piece = 0; piece < di * dj; ++piece) {
      const int i = path[k].i + (di > 1 ? piece : 0),
                j = path[k].j + (dj > 1 ? direction * piece : 0);
      list(*pair.a, i, i + 1, pair.a_scale, dj);
      list(*pair.b, j, j + direction, pair.b_scale, di);
    }
  }
  return out;
}

template <int Dimension>
double PathPrice::fit(const Pair& pair, const std::vector<Node>& path, bool mirrored,
                      double* rotation) {
  const int n = Dimension > 0 ? Dimension : dimension_;
  const double* end = options_.method == Method::srv ? list_velocities(pair, path)
                                                     : list_chords<Dimension>(pair, path);
  double fixed_sums[Dimension > 0 ? Dimension * Dimension : 1];
  double* sums = Dimension > 0 ? fixed_sums : covariance_.data();
  std::fill_n(sums, n * n, 0.0);
  for (const double* a = compared_.data(); a < end; a += 2 * n) {
    for (int r = 0; r < n; ++r) {
      for (int c = 0; c < n; ++c) sums[r * n + c] += a[r] * a[n + c];
    }
  }
  std::copy_n(fixed_sums, Dimension * Dimension, covariance_.begin());
  fit_rotation(covariance_.data(), n, mirrored, options_.rotate, rotation);

  // The gaps are summed anew: subtracting the gain would lose small distances to cancellation.
  double total = 0;
  for (const double* a = compared_.data(); a < end; a += 2 * n) {
    double squared = 0;
    for (int r = 0; r < n; ++r) {
      double gap = a[r];
      for (int c = 0; c < n; ++c) gap -= rotation[r * n + c] * a[n + c];
      squared += gap * gap;
    }
    total += squared;
  }
  return total / segments_;
}

double PathPrice::squared_length(const Pair& pair, const std::vector<Node>& path, bool mirrored,
                                 double* rotation) {
  const double squared = dimension_ == 2   ? fit<2>(pair, path, mirrored, rotation)
                         : dimension_ == 3 ? fit<3>(pair, path, mirrored, rotation)
                                           : fit<0>(pair, path, mirrored, rotation);
  return squared < kNothing ? 0 : squared;
}

double mean_difference(const Pair& pair, const std::vector<Node>& path, bool mirrored) {
  const std::vector<Detail>&a = pair.a->search_data().detail, &b = pair.b->search_data().detail;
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
