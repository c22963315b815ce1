#include "curves/lattice/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "curves/lattice/search_data.hpp"
#include "curves/pose.hpp"

namespace flexform::curves {
namespace {

// For each direction and mirror image of a closed curve, and among them all.
constexpr int kStarts = 3, kCandidates = 4;
constexpr int kThoroughStarts = 16;
constexpr int kOrientations = 4;  // two directions, each with its mirror image
constexpr double kApart = 0.12;   // the least share of the curve between two starts
// What half of an open curve must gain, for each segment, from a rotation of its own.
constexpr double kNotableGain = 0.4;

}  // namespace

CandidateFinder::CandidateFinder(const Options& options, int dimension)
    : options_(options),
      dimension_(dimension),
      segments_(coarse_segments(options)),
      shifts_(kernels::whole_blocks(segments_)),
      ring_(segments_ + shifts_),
      correlations_(dimension * dimension * shifts_),
      scores_(segments_),
      covariance_(Matrix::Zero(dimension, dimension)),
      front_(covariance_),
      back_(covariance_),
      rotations_(kOrientations * (options.thorough ? kThoroughStarts : kStarts), covariance_) {}

void CandidateFinder::add(bool reversed, bool mirrored, int shift) {
  Matrix* rotation = &rotations_[candidates_.size()];
  const double gain = best_pose(covariance_, {mirrored, options_.rotate}, *rotation);
  candidates_.push_back({reversed, mirrored, {0, shift}, rotation, -gain});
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

  const int apart = options_.thorough ? 2 : static_cast<int>(kApart * segments_);
  for (int found = 0; found < (options_.thorough ? kThoroughStarts : kStarts); ++found) {
    const auto best = std::max_element(scores_.begin(), scores_.end());
    if (*best == -kernels::kUnreachable) break;
    const int shift = static_cast<int>(best - scores_.begin());
    for (int k = 0; k < n * n; ++k) covariance_.data()[k] = entry(0, k)[shift];
    add(reversed, mirrored, shift);
    for (int s = shift - apart; s <= shift + apart; ++s) {
      scores_[wrap(s, segments_)] = -kernels::kUnreachable;
    }
  }
}

// An open curve's ends are tied, so only the rotation is in doubt. It is fitted to all segments,
// and to each half of them that would much rather face another way.
void CandidateFinder::add_rotations(const Pair& pair, bool reversed, bool mirrored) {
  using Segments = Eigen::Map<const Eigen::VectorXf>;
  const int n = dimension_, middle = segments_ / 2;
  Eigen::Map<Eigen::VectorXf> b(ring_.data(), segments_);
  for (int c = 0; c < n; ++c) {
    const Segments given(&pair.b->search_data().coarse[c * segments_], segments_);
    if (reversed) {
      b = -given.reverse();
    } else {
      b = given;
    }
    for (int r = 0; r < n; ++r) {
      const Segments a(&pair.a->search_data().coarse[r * segments_], segments_);
      front_(r, c) = a.head(middle).dot(b.head(middle));
      back_(r, c) = a.tail(segments_ - middle).dot(b.tail(segments_ - middle));
    }
  }
  covariance_ = front_ + back_;
  add(reversed, mirrored, 0);
  if (!options_.rotate) return;

  const Matrix& whole = *candidates_.back().rotation;
  for (const Matrix* half : {&front_, &back_}) {
    covariance_ = *half;
    add(reversed, mirrored, 0);
    const double gain = -candidates_.back().cost - half->cwiseProduct(whole).sum();
    if (!options_.thorough && gain < kNotableGain * middle) candidates_.pop_back();
  }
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
  if (options_.closed && !options_.thorough) keep_cheapest(candidates_, kCandidates);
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
