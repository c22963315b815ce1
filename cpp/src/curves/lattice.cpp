#include "curves/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "curves/detail.hpp"
#include "curves/search_data.hpp"
#include "lie/procrustes.hpp"

namespace flexform::curves {
namespace {

using kernels::kBlock;
using kernels::kDetailWords;
using kernels::kLongestStep;
using kernels::kUnreachable;
using kernels::whole_blocks;

// Paths start above zero, because tagging a zero would make a subnormal number.
constexpr float kStartingCost = 1.0f / 1024;
// The longest chord into a node starts this many segments before the shortest.
constexpr int kLead = kLongestStep - 1;

// Calls copy(to, from, count) on the runs that read `total` items of a ring, from `first` on or
// back.
template <class Copy>
void for_each_run(int first, int total, int ring, bool backwards, Copy copy) {
  for (int done = 0, from = wrap(first, ring); done < total; from = backwards ? ring - 1 : 0) {
    const int count = std::min(total - done, backwards ? from + 1 : ring - from);
    copy(done, from, count);
    done += count;
  }
}

}  // namespace

Lattice::Lattice(const Options& options, int dimension, int segments, double window)
    : options_(options),
      dimension_(dimension),
      segments_(segments),
      coarse_(segments != fine_segments(options)),
      kernels_(kernels::chosen()),
      band_{},
      transform_(dimension * dimension),
      path_(segments + 1),
      covariance_(dimension * dimension),
      turn_(covariance_),
      previous_(covariance_) {
  const bool srv = options.method == Method::srv;
  band_.lanes = whole_blocks(static_cast<int>(std::ceil(2 * window * segments)));
  band_.dimension = dimension + srv;
  band_.stride = whole_blocks(segments + band_.lanes + kBlock);
  for (int span = 1; span <= kLongestStep; ++span) {
    band_.step_weights[span - 1] = srv ? 1 : 2.0f / static_cast<float>(1 + span);
    span_scales_[span - 1] = srv ? 1 / std::sqrt(static_cast<float>(span)) : 1;
  }

  const int row = band_.lanes + kBlock, table = (segments + kLongestStep) * row + kBlock;
  const int chords = kLongestStep * band_.dimension * band_.stride;
  floats_.assign(table + 2 * chords + dimension * band_.stride + kBlock, 0);
  void* aligned = floats_.data();
  std::size_t space = floats_.size() * sizeof(float);
  auto* first = static_cast<float*>(std::align(kBlock * sizeof(float), 1, aligned, space));
  std::fill_n(first, table, kUnreachable);
  band_.costs = first + kBlock + kLead * row;
  band_.a_chords = a_chords_ = first + table;
  band_.b_chords = b_chords_ = a_chords_ + chords;
  segment_run_ = b_chords_ + chords;

  a_detail_.resize(kDetailWords * band_.stride);
  b_detail_.resize(kDetailWords * band_.stride);
  for (int node = 0; coarse_ && node < segments + !options.closed; ++node) {
    nearest_sample_.push_back(rescale(node, segments, fine_segments(options)));
  }
}

// Writes the chords that end at `count` nodes from `first` on. Past the ends of an open curve they
// wrap around too: no path between its ends goes there.
void Lattice::lay_out_chords(const PreparedCurve& curve, int first, int count, bool reversed,
                             const double* rotation, double scale, float* chords) {
  const SearchData& data = curve.search_data();
  const int n = dimension_, stride = band_.stride;
  for (int c = 0; c < n; ++c) {
    const float* source = (coarse_ ? data.coarse : data.fine).data() + c * segments_;
    float* run = segment_run_ + c * stride;
    for_each_run(reversed ? kLead - first : first - kLead - 1, count + kLead, segments_, reversed,
                 [&](int to, int at, int length) {
                   if (reversed) {
                     std::reverse_copy(source + at + 1 - length, source + at + 1, run + to);
                   } else {
                     std::copy_n(source + at, length, run + to);
                   }
                 });
  }
  for (int r = 0; r < n; ++r) {
    for (int c = 0; c < n; ++c) {
      const double entry = rotation ? rotation[r * n + c] : r == c;
      transform_[r * n + c] = static_cast<float>(entry * (reversed ? -scale : scale));
    }
  }
  kernels_.sum_chords({count, n, stride, band_.dimension * stride, segment_run_, transform_.data(),
                       span_scales_, chords});
}

// SRV also pays for how the velocities within a step differ from their mean. As one side of a step
// is always a single segment, that fits in one more coordinate.
void Lattice::lay_out_spread(int count, double scale, float* chords) const {
  const int stride = band_.stride, per_span = band_.dimension * stride;
  float *two = chords + per_span + dimension_ * stride, *three = two + per_span;
  std::fill_n(two, count, 0.0f);
  std::fill_n(three, count, 0.0f);
  for (int c = 0; c < dimension_; ++c) {
    const float* q = segment_run_ + c * stride;
    const auto gap = [q](int s, int t) { return (q[s] - q[t]) * (q[s] - q[t]); };
    for (int t = 0; t < count; ++t) two[t] += gap(t + 2, t + 1);
    for (int t = 0; t < count; ++t) three[t] += gap(t + 2, t + 1) + gap(t + 2, t) + gap(t + 1, t);
  }
  for (int t = 0; t < count; ++t) two[t] = static_cast<float>(scale) * std::sqrt(two[t] / 2);
  for (int t = 0; t < count; ++t) three[t] = static_cast<float>(scale) * std::sqrt(three[t] / 3);
}

void Lattice::lay_out_detail(const PreparedCurve& curve, int first, int count, bool reversed,
                             bool mirrored, std::uint64_t* words) const {
  static_assert(kDetailWords == 2);
  const Detail* detail = curve.search_data().detail.data();
  const Detail mask = sign_changes(dimension_, reversed, mirrored);
  const int step = reversed ? -1 : 1, *nearest = coarse_ ? nearest_sample_.data() : nullptr;
  std::uint64_t *low = words, *high = words + band_.stride;
  for_each_run(reversed ? segments_ - first : first, count, segments_ + !options_.closed, reversed,
               [&](int to, int at, int length) {
                 for (int t = to; t < to + length; ++t, at += step) {
                   const Detail node = change_signs(detail[nearest ? nearest[at] : at], mask);
                   low[t] = node[0];
                   high[t] = node[1];
                 }
               });
}

// Follows the tags back from the last row, and sums weight * chord_a * chord_b^T on the way.
template <int Dimension>
void Lattice::trace(int lane) {
  const int n = Dimension > 0 ? Dimension : dimension_, row = band_.lanes + kBlock;
  const int stride = band_.stride, per_span = band_.dimension * stride, centre = band_.lanes / 2;
  int cells_back[kernels::kStepCount];
  for (int s = 0; s < kernels::kStepCount; ++s) {
    cells_back[s] = kernels::kSteps[s].di * (row - 1) + kernels::kSteps[s].dj;
  }
  float fixed_sums[Dimension > 0 ? Dimension * Dimension : 1] = {};
  std::fill(covariance_.begin(), covariance_.end(), 0.0);
  Node* node = path_.data();
  int i = band_.rows, j = i + lane;
  for (const float* cell = band_.costs + i * row + lane; i > 0;) {
    std::uint32_t step;
    std::memcpy(&step, cell, sizeof step);
    step &= kernels::kStepBits;
    cell -= cells_back[step];
    *node++ = {i, j - centre};
    const auto [di, dj] = kernels::kSteps[step];
    const float* a = a_chords_ + (di - 1) * per_span + i;
    const float* b = b_chords_ + (dj - 1) * per_span + j;
    for (int r = 0; r < n; ++r) {
      const float weighted = band_.step_weights[di + dj - 2] * a[r * stride];
      for (int c = 0; c < n; ++c) {
        if constexpr (Dimension > 0) {
          fixed_sums[r * n + c] += weighted * b[c * stride];
        } else {
          covariance_[r * n + c] += weighted * b[c * stride];
        }
      }
    }
    i -= di;
    j -= dj;
  }
  *node++ = {0, j - centre};
  node_count_ = static_cast<int>(node - path_.data());
  std::copy_n(fixed_sums, Dimension * Dimension, covariance_.begin());
}

void Lattice::find_path(const Pair& pair, const Alignment& alignment, Node end, int slack) {
  const int lanes = band_.lanes, centre = lanes / 2;
  const int a_first = alignment.start.i, a_count = end.i + 1;
  const int b_first = alignment.start.j - centre, b_count = end.i + lanes;
  const bool srv = options_.method == Method::srv;
  lay_out_chords(*pair.a, a_first, a_count, false, nullptr, pair.a_scale, a_chords_);
  if (srv) lay_out_spread(a_count, pair.a_scale, a_chords_);
  lay_out_chords(*pair.b, b_first, b_count, alignment.reversed, alignment.rotation, pair.b_scale,
                 b_chords_);
  if (srv) lay_out_spread(b_count, pair.b_scale, b_chords_);
  band_.rows = end.i;
  band_.detail_weight = static_cast<float>(pair.detail_weight);
  band_.a_detail = band_.b_detail = nullptr;
  if (pair.detail_weight > 0) {
    lay_out_detail(*pair.a, a_first, a_count, false, false, a_detail_.data());
    lay_out_detail(*pair.b, b_first, b_count, alignment.reversed, alignment.mirrored,
                   b_detail_.data());
    band_.a_detail = a_detail_.data();
    band_.b_detail = b_detail_.data();
  }

  const auto lowest = [&](int lane) { return std::clamp(lane - slack, 0, lanes - 1); };
  const auto beyond = [&](int lane) { return std::clamp(lane + slack, 0, lanes - 1) + 1; };
  std::fill_n(band_.costs, lanes, kUnreachable);
  std::fill(band_.costs + lowest(centre), band_.costs + beyond(centre), kStartingCost);
  kernels_.fill_band(band_);

  const float* last = band_.costs + end.i * (lanes + kBlock);
  const int aim = centre + end.j - end.i;
  const auto lane =
      static_cast<int>(std::min_element(last + lowest(aim), last + beyond(aim)) - last);
  cost_ = last[lane] - kStartingCost;
  dimension_ == 2 ? trace<2>(lane) : dimension_ == 3 ? trace<3>(lane) : trace<0>(lane);
}

void Lattice::refit(Alignment& alignment) {
  alignment.cost = cost_;
  if (!options_.rotate) return;
  const int n = dimension_;
  double gain = lie::best_rotation(covariance_.data(), n, turn_.data());
  std::copy_n(alignment.rotation, n * n, previous_.begin());
  for (int r = 0; r < n; ++r) {
    gain -= covariance_[r * n + r];
    for (int c = 0; c < n; ++c) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += turn_[r * n + k] * previous_[k * n + c];
      alignment.rotation[r * n + c] = sum;
    }
  }
  alignment.cost -= 2 * gain;
}

}  // namespace flexform::curves
