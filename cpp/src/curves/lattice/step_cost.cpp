#include "curves/lattice/step_cost.hpp"

#include <algorithm>
#include <cmath>

#include "core/dimension.hpp"

namespace flexform::curves {
namespace {

// Eq. 20 in the distant frame: a step compares two chords, with weight 2 / (di + dj).
class ChordCost final : public StepCost {
 public:
  Vectors compared(const Vectors& segments) const override { return segments; }
  float weight(int span) const override { return 2.0f / static_cast<float>(1 + span); }
  float span_scale(int) const override { return 1; }
  double unit(double length) const override { return length; }

  double* list_vectors(const Pair& pair, const std::vector<Node>& path,
                       double* out) const override {
    return with_dimension(pair.a.samples->cols(), [&](auto n) { return list<n>(pair, path, out); });
  }

 private:
  template <int N>
  static double* list(const Pair& pair, const std::vector<Node>& path, double* out) {
    const int n = fixed_or<N>(pair.a.samples->cols()), z = static_cast<int>(pair.a.samples->rows());
    const double roots[] = {1, std::sqrt(2 / 3.0), std::sqrt(2 / 4.0)};
    const double *a = pair.a.samples->data(), *b = pair.b.samples->data();
    const double a_scale = pair.a.scale * pair.segments;
    const double b_scale = pair.b.scale * pair.segments;
    const double *a_from = a + wrap(path[0].i, z) * n, *b_from = b + wrap(path[0].j, z) * n;
    for (std::size_t k = 1; k < path.size(); ++k, out += 2 * n) {
      const double *a_to = a + wrap(path[k].i, z) * n, *b_to = b + wrap(path[k].j, z) * n;
      const int di = path[k].i - path[k - 1].i, dj = std::abs(path[k].j - path[k - 1].j);
      const double root = roots[di + dj - 2];
      for (int c = 0; c < n; ++c) {
        out[c] = root * a_scale * (a_to[c] - a_from[c]);
        out[n + c] = root * b_scale * (b_to[c] - b_from[c]);
      }
      a_from = a_to;
      b_from = b_to;
    }
    return out;
  }
};

// A step spreads one segment's square-root velocity over each of the segments that it faces.
class SrvCost final : public StepCost {
 public:
  Vectors compared(const Vectors& segments) const override {
    return segments.colwise() / dot(segments, segments).sqrt().sqrt().max(1e-100);
  }
  float weight(int) const override { return 1; }
  float span_scale(int span) const override { return 1 / std::sqrt(static_cast<float>(span)); }
  double unit(double length) const override { return std::sqrt(length); }
  // The arc between two points of the unit sphere.
  double distance(double gap) const override { return 2 * std::asin(std::min(1.0, gap / 2)); }

  // SRV also pays for how the velocities within a step differ from their mean. As one side of a
  // step is always a single segment, that fits in one more coordinate.
  int extra_coordinates() const override { return 1; }
  void write_extra_coordinates(const ChordRows& rows) const override {
    const int count = rows.count, per_span = (rows.dimension + 1) * rows.stride;
    float *two = rows.chords + per_span + rows.dimension * rows.stride, *three = two + per_span;
    std::fill_n(two, count, 0.0f);
    std::fill_n(three, count, 0.0f);
    for (int c = 0; c < rows.dimension; ++c) {
      const float* q = rows.segments + c * rows.stride;
      const auto gap = [q](int s, int t) { return (q[s] - q[t]) * (q[s] - q[t]); };
      for (int t = 0; t < count; ++t) two[t] += gap(t + 2, t + 1);
      for (int t = 0; t < count; ++t) three[t] += gap(t + 2, t + 1) + gap(t + 2, t) + gap(t + 1, t);
    }
    const auto scale = static_cast<float>(rows.scale);
    for (int t = 0; t < count; ++t) two[t] = scale * std::sqrt(two[t] / 2);
    for (int t = 0; t < count; ++t) three[t] = scale * std::sqrt(three[t] / 3);
  }

  double* list_vectors(const Pair& pair, const std::vector<Node>& path,
                       double* out) const override {
    const int n = static_cast<int>(pair.a.samples->cols()),
              z = static_cast<int>(pair.a.samples->rows());
    const int segments = pair.segments, direction = path[1].j > path[0].j ? 1 : -1;
    const auto list = [&](const Operand& curve, int from, int to, int pieces) {
      const double* p = curve.samples->data() + wrap(from, z) * n;
      const double* q = curve.samples->data() + wrap(to, z) * n;
      double squared = 0;
      for (int c = 0; c < n; ++c) squared += (q[c] - p[c]) * (q[c] - p[c]);
      const double factor =
          squared > 0 ? curve.scale * std::sqrt(segments / (pieces * std::sqrt(squared))) : 0;
      for (int c = 0; c < n; ++c) *out++ = factor * (q[c] - p[c]);
    };
    for (std::size_t k = 0; k + 1 < path.size(); ++k) {
      const int di = path[k + 1].i - path[k].i, dj = std::abs(path[k + 1].j - path[k].j);
      for (int piece = 0; piece < di * dj; ++piece) {
        const int i = path[k].i + (di > 1 ? piece : 0);
        const int j = path[k].j + (dj > 1 ? direction * piece : 0);
        list(pair.a, i, i + 1, dj);
        list(pair.b, j, j + direction, di);
      }
    }
    return out;
  }
};

}  // namespace

const StepCost& chord_cost() {
  static const ChordCost cost;
  return cost;
}

const StepCost& srv_cost() {
  static const SrvCost cost;
  return cost;
}

}  // namespace flexform::curves
