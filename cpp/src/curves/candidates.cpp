#include "curves/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "curves/search_data.hpp"
#include "lie/procrustes.hpp"
#include "tune.hpp"

namespace flexform::curves {
namespace {

const int kCandidates = tune("CAND", 4), kThoroughCandidates = tune("TCAND", 24);
const double kApart = tune("APART", 0.1);
const int kOpenMode = tune("OPEN", 7);
const double kSameRotation = tune("SAMEROT", 0.1);
constexpr int kMostPerReading = 32;

}  // namespace

double fit_rotation(double* covariance, int n, bool mirrored, bool rotate, double* rotation) {
  const auto mirror = [&](double* matrix) {
    for (int r = 0; mirrored && r < n; ++r) matrix[r * n] = -matrix[r * n];
  };
  mirror(covariance);
  double gain = 0;
  if (rotate) {
    gain = lie::best_rotation(covariance, n, rotation);
  } else {
    std::fill_n(rotation, n * n, 0.0);
    for (int r = 0; r < n; ++r) {
      rotation[r * n + r] = 1;
      gain += covariance[r * n + r];
    }
  }
  mirror(rotation);
  return gain;
}

CandidateFinder::CandidateFinder(const Options& options, int dimension)
    : options_(options),
      dimension_(dimension),
      segments_(coarse_segments(options)),
      shifts_((segments_ + kernels::kBlock - 1) / kernels::kBlock * kernels::kBlock),
      ring_(segments_ + shifts_),
      correlations_(dimension * dimension * shifts_),
      scores_(segments_),
      covariance_(dimension * dimension),
      rotations_(4 * kMostPerReading * dimension * dimension) {}

void CandidateFinder::add(bool reversed, bool mirrored, int shift) {
  double* rotation = &rotations_[candidates_.size() * covariance_.size()];
  const double gain =
      fit_rotation(covariance_.data(), dimension_, mirrored, options_.rotate, rotation);
  candidates_.push_back({reversed, mirrored, 0, shift, rotation, -gain});
}

void CandidateFinder::correlate(const Pair& pair, bool reversed) {
  const float* a = pair.a->search_data().coarse_points.data();
  for (int c = 0; c < dimension_; ++c) {
    const float* b = pair.b->search_data().coarse_points.data() + c * segments_;
    for (int t = 0; t < segments_; ++t) ring_[t] = b[reversed && t > 0 ? segments_ - t : t];
    for (int t = segments_; t < segments_ + shifts_; ++t) ring_[t] = ring_[t - segments_];
    for (int r = 0; r < dimension_; ++r) {
      kernels::chosen().correlate(a + r * segments_, ring_.data(), segments_, shifts_,
                                  &correlations_[(r * dimension_ + c) * shifts_]);
    }
  }
}

void CandidateFinder::add_peaks(bool reversed, bool mirrored) {
  const int n = dimension_;
  const auto entry = [&](int r, int c) { return &correlations_[(r * n + c) * shifts_]; };
  const float sign = mirrored ? -1.0f : 1.0f;
  std::fill(scores_.begin(), scores_.end(), 0.0f);
  if (!options_.rotate) {
    for (int r = 0; r < n; ++r) {
      for (int s = 0; s < segments_; ++s) scores_[s] += (r == 0 ? sign : 1) * entry(r, r)[s];
    }
  } else if (n == 2) {
    for (int s = 0; s < segments_; ++s) {
      const float along = sign * entry(0, 0)[s] + entry(1, 1)[s];
      const float across = sign * entry(1, 0)[s] - entry(0, 1)[s];
      scores_[s] = along * along + across * across;
    }
  } else {
    // The Frobenius norm peaks near where the best rotation's gain does, and needs no SVD.
    for (int k = 0; k < n * n; ++k) {
      for (int s = 0; s < segments_; ++s) scores_[s] += entry(0, k)[s] * entry(0, k)[s];
    }
  }

  const int apart = options_.thorough ? 1 : static_cast<int>(kApart * segments_);
  for (int found = 0; found < (options_.thorough ? kThoroughCandidates : kCandidates); ++found) {
    const auto best = std::max_element(scores_.begin(), scores_.end());
    if (*best == -kernels::kUnreachable) break;
    const int shift = static_cast<int>(best - scores_.begin());
    for (int k = 0; k < n * n; ++k) covariance_[k] = entry(0, k)[shift];
    add(reversed, mirrored, shift);
    for (int s = shift - apart; s <= shift + apart; ++s)
      scores_[wrap(s, segments_)] = -kernels::kUnreachable;
  }
}

// An open curve's ends are tied, so only the rotation is in doubt. It is fitted to the points, to
// the segments, and to each half of the segments.
void CandidateFinder::add_rotations(const Pair& pair, bool reversed, bool mirrored) {
  const int n = dimension_;
  const std::size_t first = candidates_.size();
  const auto fit = [&](const std::vector<float>& a, const std::vector<float>& b, int count,
                       int from, int to, double sign) {
    for (int r = 0; r < n; ++r) {
      for (int c = 0; c < n; ++c) {
        const float *x = &a[r * count], *y = &b[c * count];
        float sum = 0;
        for (int t = from; t < to; ++t) sum += x[t] * y[reversed ? count - 1 - t : t];
        covariance_[r * n + c] = sign * sum;
      }
    }
    add(reversed, mirrored, 0);
    const double* added = candidates_.back().rotation;
    for (std::size_t k = first; k + 1 < candidates_.size(); ++k) {
      double gap = 0;
      for (int e = 0; e < n * n; ++e) gap += std::pow(added[e] - candidates_[k].rotation[e], 2);
      if (gap < kSameRotation) return candidates_.pop_back();
    }
  };
  const SearchData &a = pair.a->search_data(), &b = pair.b->search_data();
  const double sign = reversed ? -1 : 1;
  if (kOpenMode & 1) fit(a.coarse_points, b.coarse_points, segments_ + 1, 0, segments_ + 1, 1);
  if (!options_.rotate) return;
  if (kOpenMode & 2) fit(a.coarse, b.coarse, segments_, 0, segments_, sign);
  if (kOpenMode & 4) fit(a.coarse, b.coarse, segments_, 0, segments_ / 2, sign);
  if (kOpenMode & 4) fit(a.coarse, b.coarse, segments_, segments_ / 2, segments_, sign);
  if (kOpenMode & 8) fit(a.coarse, b.coarse, segments_, 0, segments_, -sign);
}

std::vector<Alignment>& CandidateFinder::find(const Pair& pair) {
  candidates_.clear();
  const int turnings = pair.a->search_data().turning * pair.b->search_data().turning;
  for (const bool reversed : {false, true}) {
    if (reversed && !options_.reverse) break;
    bool correlated = false;
    for (const bool mirrored : {false, true}) {
      if (mirrored && !options_.mirror) break;
      // Outlines with a clear inside are matched inside to inside.
      if (options_.reverse && turnings != 0 && (turnings < 0) != (reversed != mirrored)) continue;
      if (!options_.closed) {
        add_rotations(pair, reversed, mirrored);
        continue;
      }
      if (!correlated) correlate(pair, reversed);
      correlated = true;
      add_peaks(reversed, mirrored);
    }
  }
  if (options_.closed && !options_.thorough) {
    static const int most = tune("TOTAL", 6);
    keep_cheapest(candidates_, most);
  }
  return candidates_;
}

void keep_cheapest(std::vector<Alignment>& alignments, std::size_t count) {
  // Rotations lie in the order of finding, which breaks ties the same way everywhere.
  std::sort(alignments.begin(), alignments.end(), [](const Alignment& x, const Alignment& y) {
    return x.cost != y.cost ? x.cost < y.cost : x.rotation < y.rotation;
  });
  if (alignments.size() > count) alignments.resize(count);
}

}  // namespace flexform::curves
