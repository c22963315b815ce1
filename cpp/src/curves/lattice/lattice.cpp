#include "curves/lattice/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/dimension.hpp"
#include "curves/detail/detail.hpp"
#include "curves/freedom.hpp"
#include "curves/lattice/search_data.hpp"
#include "curves/pose.hpp"
#include "curves/prepare/resampling.hpp"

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

Lattice::Lattice(const Options& options, const StepCost& cost, int dimension, int segments,
                 double window)
    : options_(options),
      step_cost_(cost),
      dimension_(dimension),
      segments_(segments),
      coarse_(segments != segment_count(options)),
      kernels_(kernels::chosen()),
      band_{},
      transform_(dimension * dimension),
      path_(segments + 1),
      covariance_(dimension, dimension),
      unturned_(dimension, dimension) {
  band_.lanes = whole_blocks(static_cast<int>(std::ceil(2 * window * segments)));
  band_.dimension = dimension + cost.extra_coordinates();
  band_.stride = whole_blocks(segments + band_.lanes + kBlock);
  for (int span = 1; span <= kLongestStep; ++span) {
    band_.step_weights[span - 1] = cost.weight(span);
    span_scales_[span - 1] = cost.span_scale(span);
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
    nearest_sample_.push_back(rescale(node, segments, segment_count(options)));
  }
}

// Writes the chords that end at `count` nodes from `first` on. Past the ends of an open curve they
// wrap around too: no path between its ends goes there.
void Lattice::lay_out_chords(const Stretch& stretch, float* chords) {
  const SearchData& data = *stretch.curve.data;
  const int first = stretch.first, count = stretch.count;
  const bool reversed = stretch.reversed;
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
      const double entry = stretch.rotation ? (*stretch.rotation)(r, c) : r == c;
      transform_[r * n + c] =
          static_cast<float>(entry * (reversed ? -stretch.curve.scale : stretch.curve.scale));
    }
  }
  kernels_.sum_chords({count, n, stride, band_.dimension * stride, segment_run_, transform_.data(),
                       span_scales_, chords});
  step_cost_.write_extra_coordinates({segment_run_, chords, count, n, stride, stretch.curve.scale});
}

void Lattice::lay_out_detail(const Stretch& stretch, std::uint64_t* words) const {
  static_assert(kDetailWords == 2);
  const int first = stretch.first, count = stretch.count;
  const bool reversed = stretch.reversed;
  const Detail* detail = stretch.curve.data->detail.data();
  const Detail mask = sign_changes(dimension_, reversed, stretch.mirrored);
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
template <int N>
void Lattice::trace(int lane) {
  const int n = fixed_or<N>(dimension_), row = band_.lanes + kBlock;
  const int stride = band_.stride, per_span = band_.dimension * stride, centre = band_.lanes / 2;
  int cells_back[kernels::kStepCount];
  for (int s = 0; s < kernels::kStepCount; ++s) {
    cells_back[s] = kernels::kSteps[s].di * (row - 1) + kernels::kSteps[s].dj;
  }
  // Single precision keeps the few sums of the plane and of space in registers.
  using Sums = Eigen::Matrix<std::conditional_t<N == kAny, double, float>, N, N>;
  Sums sums = Sums::Zero(n, n);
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
      for (int c = 0; c < n; ++c) sums(r, c) += weighted * b[c * stride];
    }
    i -= di;
    j -= dj;
  }
  *node++ = {0, j - centre};
  node_count_ = static_cast<int>(node - path_.data());
  covariance_ = sums.template cast<double>();
}

void Lattice::find_path(const Pair& pair, const Alignment& alignment, Node end, int slack) {
  const int lanes = band_.lanes, centre = lanes / 2;
  const Stretch a{pair.a, alignment.start.i, end.i + 1};
  const Stretch b{pair.b,
                  alignment.start.j - centre,
                  end.i + lanes,
                  alignment.reversed,
                  alignment.mirrored,
                  alignment.rotation};
  lay_out_chords(a, a_chords_);
  lay_out_chords(b, b_chords_);
  band_.rows = end.i;
  band_.detail_weight = static_cast<float>(pair.detail_weight);
  band_.a_detail = band_.b_detail = nullptr;
  if (pair.detail_weight > 0) {
    lay_out_detail(a, a_detail_.data());
    lay_out_detail(b, b_detail_.data());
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
  with_dimension(dimension_, [&](auto n) { trace<n>(lane); });
}

void Lattice::refit(Alignment& alignment) {
  alignment.cost = cost_;
  if (largest_turn(options_) == 0) return;
  // The covariance is of b as it was turned, and a limit on the turn is on b as it was given.
  Matrix& rotation = *alignment.rotation;
  const double before = covariance_.trace();
  unturned_.noalias() = covariance_.lazyProduct(rotation);
  const double after = best_pose(unturned_, {alignment.mirrored, largest_turn(options_)}, rotation);
  alignment.cost -= 2 * (after - before);
}

}  // namespace flexform::curves
