// The default matching, and SRV's: candidates are compared on a coarse lattice, the best are
// refined on the full one, and the winning path is priced again in double precision.
#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "curves/candidates.hpp"
#include "curves/detail.hpp"
#include "curves/lattice.hpp"
#include "curves/matcher.hpp"
#include "curves/search_data.hpp"
#include "tune.hpp"

namespace flexform::curves {
namespace {

const double kDetailWeight = tune("DW", 0.02);
const double kDetailScale = tune("DS", 1.1) / 220;
const int kFinalists = tune("FINAL", 2);
const double kFinalistMargin = tune("MARGIN", 1.1);
const int kFinePasses = tune("PASSES", 1), kThoroughPasses = 4,
          kThoroughFinalists = tune("TFINAL", 8);
// Rounding a feature to a byte can go either way for two copies of a curve.
constexpr float kRoundingSlack = 2;

class Search {
 public:
  Search(const Options& options, int dimension)
      : options_(options),
        dimension_(dimension),
        finder_(options, dimension),
        coarse_(options, dimension, true),
        fine_(options, dimension, false),
        covariance_(dimension * dimension) {
    result_.rotation.resize(dimension, dimension);
  }

  int dimension() const { return dimension_; }

  // Lasts until the next call.
  const Correspondence& match(const PreparedCurve& a, const PreparedCurve& b) {
    const bool srv = options_.method == Method::srv;
    // With keep_size both curves are divided by the longer length, and the result multiplied back.
    const auto size_of = [&](const PreparedCurve& curve) {
      const double length = options_.keep_size ? curve.placement().length : 1;
      return srv ? std::sqrt(length) : length;
    };
    const double unit = std::max(size_of(a), size_of(b));
    Pair pair{&a, &b, size_of(a) / unit, size_of(b) / unit, 0};
    if (!srv) pair.detail_weight = kDetailWeight * options_.detail * pair.a_scale * pair.b_scale;

    find_path(pair);
    const double detail = record_path();
    const double squared = (dimension_ == 2   ? refit<2>(pair)
                            : dimension_ == 3 ? refit<3>(pair)
                                              : refit<0>(pair)) /
                           fine_.segments();
    result_.geodesic_length = unit * std::sqrt(squared);
    const double weight = srv ? 0 : options_.detail * kDetailScale;
    result_.distance =
        unit * std::sqrt(squared + pair.a_scale * pair.b_scale * std::pow(weight * detail, 2));
    if (srv && !options_.keep_size) {  // the arc between two points of the unit sphere
      result_.distance = result_.geodesic_length =
          2 * std::asin(std::min(1.0, result_.distance / 2));
    }
    return result_;
  }

 private:
  void find_path(const Pair& pair) {
    std::vector<Alignment>& candidates = finder_.find(pair);
    if (options_.closed || candidates.size() > 1) {
      for (Alignment& candidate : candidates) {
        coarse_.run(pair, candidate, options_.closed);
        if (options_.closed) coarse_.restart_from_middle(candidate);
        static const bool again = tune("AGAIN", 0);
        if (options_.closed && again) {
          coarse_.run(pair, candidate, false);
        }
      }
    }
    keep_cheapest(candidates, options_.thorough ? kThoroughFinalists : kFinalists);

    const double worth_refining = candidates[0].cost * kFinalistMargin;
    best_.rotation = nullptr;
    for (Alignment& candidate : candidates) {
      if (best_.rotation && !options_.thorough && candidate.cost >= worth_refining) break;
      for (int* start : {&candidate.a_start, &candidate.b_start}) {
        *start = (2 * *start * fine_.segments() + coarse_.segments()) / (2 * coarse_.segments());
      }
      for (int pass = 0; pass < (options_.thorough ? kThoroughPasses : kFinePasses); ++pass) {
        if (pass > 0 && options_.closed) fine_.restart_from_middle(candidate);
        fine_.run(pair, candidate, false);
        if (best_.rotation && candidate.cost >= best_.cost) continue;
        best_ = candidate;
        path_ = fine_.path();
      }
    }
  }

  // Writes the best path as sample numbers, and returns its mean difference in local detail.
  double record_path() {
    const int segments = fine_.segments();
    const std::size_t nodes = path_.size();
    result_.on_a.resize(nodes);
    result_.on_b.resize(nodes);
    double detail = 0;
    for (std::size_t k = 0; k < nodes; ++k) {
      const Node& node = path_[nodes - 1 - k];
      result_.on_a[k] = best_.a_start + node.i;
      result_.on_b[k] = best_.reversed ? segments - best_.b_start - node.j : best_.b_start + node.j;
      if (k == 0 || options_.detail == 0) continue;
      const Node& before = path_[nodes - k];
      const int length = node.i - before.i + node.j - before.j;
      detail += length * static_cast<double>(std::max(0.0f, node.difference - kRoundingSlack));
    }
    return detail / (2 * segments);
  }

  // Lists the vectors that the path compares, weighted, fits the rotation to them, and returns the
  // sum of their squared gaps.
  template <int Dimension>
  double refit(const Pair& pair) {
    const int n = Dimension > 0 ? Dimension : dimension_, segments = fine_.segments();
    const int z = options_.samples, step = best_.reversed ? -1 : 1;
    compared_.resize(4 * static_cast<std::size_t>(segments) * n);
    double* end = compared_.data();
    const auto list = [&](const PreparedCurve& curve, int from, int to, double factor) {
      const double* p = curve.samples().data() + wrap(from, z) * n;
      const double* q = curve.samples().data() + wrap(to, z) * n;
      if (options_.method == Method::srv) {
        double squared = 0;
        for (int c = 0; c < n; ++c) squared += (q[c] - p[c]) * (q[c] - p[c]);
        if (squared > 0) factor /= std::sqrt(segments * std::sqrt(squared));
      }
      for (int c = 0; c < n; ++c) *end++ = factor * segments * (q[c] - p[c]);
    };
    static const double roots[] = {0, 1, std::sqrt(1 / 2.0), std::sqrt(1 / 3.0),
                                   std::sqrt(1 / 4.0)};
    for (std::size_t k = 0; k + 1 < result_.on_a.size(); ++k) {
      const auto i = static_cast<int>(result_.on_a[k]), j = static_cast<int>(result_.on_b[k]);
      const int di = static_cast<int>(result_.on_a[k + 1]) - i;
      const int dj = step * (static_cast<int>(result_.on_b[k + 1]) - j);
      if (options_.method == Method::lattice) {
        const double weight = roots[di + dj] / roots[2];
        list(*pair.a, i, i + di, weight * pair.a_scale);
        list(*pair.b, j, j + step * dj, weight * pair.b_scale);
        continue;
      }
      for (int piece = 0; piece < di * dj; ++piece) {
        const int on_a = i + piece % di, on_b = j + step * (piece % dj);
        list(*pair.a, on_a, on_a + 1, roots[dj] * pair.a_scale);
        list(*pair.b, on_b, on_b + step, roots[di] * pair.b_scale);
      }
    }

    double fixed[Dimension > 0 ? Dimension * Dimension : 1];
    double* covariance = Dimension > 0 ? fixed : covariance_.data();
    std::fill_n(covariance, n * n, 0.0);
    for (const double* a = compared_.data(); a < end; a += 2 * n) {
      for (int r = 0; r < n; ++r) {
        for (int c = 0; c < n; ++c) covariance[r * n + c] += a[r] * a[n + c];
      }
    }
    double* rotation = result_.rotation.data();
    fit_rotation(covariance, n, best_.mirrored, options_.rotate, rotation);
    double sum = 0;
    for (const double* a = compared_.data(); a < end; a += 2 * n) {
      double squared = 0;
      for (int r = 0; r < n; ++r) {
        double gap = a[r];
        for (int c = 0; c < n; ++c) gap -= rotation[r * n + c] * a[n + c];
        squared += gap * gap;
      }
      sum += squared;
    }
    // What is left between a curve and itself is the rounding of the rotation.
    return sum < 1e-22 ? 0 : sum;
  }

  Options options_;
  int dimension_;
  CandidateFinder finder_;
  Lattice coarse_, fine_;
  Alignment best_;
  std::vector<Node> path_;
  std::vector<double> compared_, covariance_;
  Correspondence result_;
};

class LatticeMatcher : public Matcher {
 public:
  explicit LatticeMatcher(const Options& options) : options_(options) {}

  double distance(const PreparedCurve& a, const PreparedCurve& b) override {
    return (precedes(b, a, options_.keep_size) ? search(b, a) : search(a, b)).distance;
  }

  Correspondence match(const PreparedCurve& a, const PreparedCurve& b) override {
    return precedes(b, a, options_.keep_size) ? swapped(search(b, a)) : search(a, b);
  }

 private:
  const Correspondence& search(const PreparedCurve& a, const PreparedCurve& b) {
    const auto dimension = static_cast<int>(a.dimension());
    if (!search_ || search_->dimension() != dimension) search_.emplace(options_, dimension);
    return search_->match(a, b);
  }

  Options options_;
  std::optional<Search> search_;
};

}  // namespace

std::unique_ptr<Matcher> make_lattice_matcher(const Options& options) {
  return std::make_unique<LatticeMatcher>(options);
}

}  // namespace flexform::curves
