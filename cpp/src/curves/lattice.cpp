#include "curves/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "curves/detail.hpp"
#include "curves/search_data.hpp"
#include "lie/procrustes.hpp"
#include "tune.hpp"

namespace flexform::curves {
namespace {

using kernels::kBlock;
using kernels::kLongestStep;
using kernels::kUnreachable;

// The band's least half-width, as a share of the curve.
const double kWindow = tune("WINDOW", 0.15), kThoroughWindow = tune("TWINDOW", 0.25);
// Paths start above zero, because tagging a zero would make a subnormal number.
constexpr float kStartingCost = 1.0f / 1024;
// The longest chord that ends at a node starts this many segments before the one that ends there.
constexpr int kLead = kLongestStep - 1;

int round_up(double count) { return kBlock * static_cast<int>(std::ceil(count / kBlock)); }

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

Lattice::Lattice(const Options& options, int dimension, bool coarse)
    : options_(options),
      dimension_(dimension),
      segments_(coarse ? coarse_segments(options) : fine_segments(options)),
      coarse_(coarse),
      kernels_(kernels::chosen()),
      band_{},
      matrices_(3 * dimension * dimension) {
  const bool srv = options.method == Method::srv;
  band_.rows = segments_;
  band_.lanes = round_up(2 * (options.thorough ? kThoroughWindow : kWindow) * segments_);
  band_.dimension = dimension + srv;
  band_.stride = round_up(segments_ + band_.lanes + kLead);
  for (int span = 1; span <= kLongestStep; ++span) {
    band_.step_weights[span - 1] = srv ? 1 : 2.0f / static_cast<float>(1 + span);
  }

  const std::size_t row = band_.lanes + kBlock, table = (segments_ + kLongestStep) * row + kBlock;
  const std::size_t chords =
      static_cast<std::size_t>(kLongestStep) * band_.dimension * band_.stride;
  const std::size_t runs = static_cast<std::size_t>(dimension + 1) * band_.stride;
  floats_.assign(2 * table + 2 * chords + runs + kBlock, kUnreachable);
  void* aligned = floats_.data();
  std::size_t space = floats_.size() * sizeof(float);
  auto* first = static_cast<float*>(std::align(kBlock * sizeof(float), 1, aligned, space));
  band_.costs = first + kBlock + kLead * row;
  band_.differences = band_.costs + table;
  band_.a_chords = a_chords_ = first + 2 * table;
  band_.b_chords = b_chords_ = a_chords_ + chords;
  run_of_segments_ = b_chords_ + chords;

  a_detail_.resize(kernels::kDetailWords * band_.stride);
  b_detail_.resize(kernels::kDetailWords * band_.stride);
  for (int node = 0; node < segments_ + !options.closed; ++node) {
    nearest_sample_.push_back((2 * node * fine_segments(options) + segments_) / (2 * segments_));
  }
}

// Writes the chords that end at `count` nodes from `first` on. Past the ends of an open curve they
// wrap around too: no tied path goes there.
void Lattice::lay_out_chords(const PreparedCurve& curve, int first, int count, bool reversed,
                             const double* rotation, double scale, float sign, float* chords) {
  const SearchData& data = curve.search_data();
  const float* source = (coarse_ ? data.coarse : data.fine).data();
  const int n = dimension_, stride = band_.stride, total = count + kLead;
  for (int c = 0; c < n; ++c) {
    const float* coordinate = source + c * segments_;
    float* run = run_of_segments_ + c * stride;
    const int from = reversed ? kLead - first : first - kLead - 1;
    for_each_run(from, total, segments_, reversed, [&](int to, int at, int length) {
      if (reversed) {
        std::reverse_copy(coordinate + at + 1 - length, coordinate + at + 1, run + to);
      } else {
        std::copy_n(coordinate + at, length, run + to);
      }
    });
  }

  const int per_span = band_.dimension * stride;
  const bool srv = options_.method == Method::srv;
  float* turned = run_of_segments_ + n * stride;
  if (reversed) scale = -scale;
  for (int c = 0; c < n; ++c) {
    for (int from = rotation ? 0 : c; from < (rotation ? n : c + 1); ++from) {
      const auto factor = static_cast<float>(rotation ? scale * rotation[c * n + from] : scale);
      const float* run = run_of_segments_ + from * stride;
      if (from == 0 || !rotation) {
        for (int t = 0; t < total; ++t) turned[t] = factor * run[t];
      } else {
        for (int t = 0; t < total; ++t) turned[t] += factor * run[t];
      }
    }
    float* one = chords + c * stride;
    const float by_two = srv ? std::sqrt(0.5f) : 1, by_three = srv ? std::sqrt(1 / 3.0f) : 1;
    for (int t = 0; t < count; ++t) one[t] = turned[t + 2];
    for (int t = 0; t < count; ++t) one[per_span + t] = (turned[t + 2] + turned[t + 1]) * by_two;
    for (int t = 0; t < count; ++t) {
      one[2 * per_span + t] = (turned[t + 2] + turned[t + 1] + turned[t]) * by_three;
    }
  }
  if (!srv) return;

  // SRV also pays for how the velocities within a step differ from their mean. As one side of a
  // step is always a single segment, that fits in one more coordinate.
  const auto squared_scale = static_cast<float>(scale * scale);
  float* spread = chords + n * stride;
  for (int t = 0; t < count; ++t) {
    float near = 0, far = 0;
    for (int c = 0; c < n; ++c) {
      const float* q = run_of_segments_ + c * stride + t;
      near += (q[2] - q[1]) * (q[2] - q[1]);
      far += (q[2] - q[0]) * (q[2] - q[0]) + (q[1] - q[0]) * (q[1] - q[0]);
    }
    spread[t] = 0;
    spread[per_span + t] = sign * std::sqrt(squared_scale * near / 2);
    spread[2 * per_span + t] = sign * std::sqrt(squared_scale * (near + far) / 3);
  }
}

void Lattice::lay_out_detail(const PreparedCurve& curve, int first, int count, bool reversed,
                             bool mirrored, std::uint64_t* words) const {
  const int nodes = static_cast<int>(nearest_sample_.size()), step = reversed ? -1 : 1;
  for (int word = 0; word < kernels::kDetailWords; ++word) {
    const std::uint64_t* source = curve.search_data().detail.data() + word * options_.samples;
    const std::uint64_t mask = sign_changes(word, dimension_, reversed, mirrored);
    std::uint64_t* out = words + word * band_.stride;
    const int* nearest = nearest_sample_.data();
    for_each_run(reversed ? segments_ - first : first, count, nodes, reversed,
                 [&](int to, int at, int length) {
                   for (int t = 0; t < length; ++t)
                     out[to + t] = change_signs(source[nearest[at + step * t]], mask);
                 });
  }
}

// Follows the tags back from the last row, and sums weight * chord_a * chord_b^T on the way.
template <int Dimension>
void Lattice::trace(int lane, double* covariance) {
  const int n = Dimension > 0 ? Dimension : dimension_, row = band_.lanes + kBlock;
  const int stride = band_.stride, per_span = band_.dimension * stride, centre = band_.lanes / 2;
  float fixed_sums[Dimension > 0 ? Dimension * Dimension : 1] = {};
  std::fill_n(covariance, n * n, 0.0);
  path_.resize(segments_ + 1);
  Node* node = path_.data();
  int i = segments_;
  while (i > 0) {
    std::uint32_t bits;
    std::memcpy(&bits, band_.costs + i * row + lane, sizeof bits);
    const auto [di, dj] = kernels::kSteps[bits & kernels::kStepBits];
    *node++ = {i, i + lane - centre, band_.differences[i * row + lane]};
    const float* a = a_chords_ + (di - 1) * per_span + i;
    const float* b = b_chords_ + (dj - 1) * per_span + i + lane;
    for (int r = 0; r < n; ++r) {
      const float weighted = band_.step_weights[di + dj - 2] * a[r * stride];
      for (int c = 0; c < n; ++c) {
        if constexpr (Dimension > 0) {
          fixed_sums[r * n + c] += weighted * b[c * stride];
        } else {
          covariance[r * n + c] += weighted * b[c * stride];
        }
      }
    }
    i -= di;
    lane += di - dj;
  }
  *node++ = {0, lane - centre, 0};
  path_.resize(node - path_.data());
  if (Dimension > 0) std::copy_n(fixed_sums, Dimension * Dimension, covariance);
}

void Lattice::run(const Pair& pair, Alignment& alignment, bool loose) {
  const int n = dimension_, lanes = band_.lanes, centre = lanes / 2;
  const int b_first = alignment.b_start - centre, b_count = segments_ + lanes;
  lay_out_chords(*pair.a, alignment.a_start, segments_ + 1, false, nullptr, pair.a_scale, 1,
                 a_chords_);
  lay_out_chords(*pair.b, b_first, b_count, alignment.reversed, alignment.rotation, pair.b_scale,
                 -1, b_chords_);
  band_.detail_weight = static_cast<float>(pair.detail_weight);
  band_.a_detail = band_.b_detail = nullptr;
  if (pair.detail_weight > 0) {
    lay_out_detail(*pair.a, alignment.a_start, segments_ + 1, false, false, a_detail_.data());
    lay_out_detail(*pair.b, b_first, b_count, alignment.reversed, alignment.mirrored,
                   b_detail_.data());
    band_.a_detail = a_detail_.data();
    band_.b_detail = b_detail_.data();
  }
  std::fill_n(band_.costs, lanes, loose ? kStartingCost : kUnreachable);
  band_.costs[centre] = kStartingCost;
  kernels_.fill_band(band_);

  const float* last = band_.costs + segments_ * (lanes + kBlock);
  const int lane = loose ? static_cast<int>(std::min_element(last, last + lanes) - last) : centre;
  double *covariance = matrices_.data(), *turn = covariance + n * n, *before = turn + n * n;
  n == 2   ? trace<2>(lane, covariance)
  : n == 3 ? trace<3>(lane, covariance)
           : trace<0>(lane, covariance);
  alignment.cost = last[lane] - kStartingCost;
  if (!options_.rotate) return;

  double gain = lie::best_rotation(covariance, n, turn);
  std::copy_n(alignment.rotation, n * n, before);
  for (int r = 0; r < n; ++r) {
    gain -= covariance[r * n + r];
    for (int c = 0; c < n; ++c) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += turn[r * n + k] * before[k * n + c];
      alignment.rotation[r * n + c] = sum;
    }
  }
  alignment.cost -= 2 * gain;
}

void Lattice::restart_from_middle(Alignment& alignment) const {
  const Node& middle = path_[path_.size() / 2];
  alignment.a_start = wrap(alignment.a_start + middle.i, segments_);
  alignment.b_start = wrap(alignment.b_start + middle.j, segments_);
}

}  // namespace flexform::curves
