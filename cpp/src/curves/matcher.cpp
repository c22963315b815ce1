#include "curves/matcher.hpp"

#include <algorithm>
#include <cmath>

#include "curves/search_data.hpp"

namespace flexform::curves {

std::unique_ptr<Matcher> make_matcher(const Options& options) {
  return options.method == Method::paper ? make_paper_matcher(options)
                                         : make_lattice_matcher(options);
}

bool precedes(const PreparedCurve& a, const PreparedCurve& b, bool keep_size) {
  const double a_spread = a.search_data().spread, b_spread = b.search_data().spread;
  if (a_spread != b_spread) return a_spread < b_spread;
  const auto compare = [](const auto& x, const auto& y) {
    const auto [in_x, in_y] = std::mismatch(x.data(), x.data() + x.size(), y.data());
    return in_x == x.data() + x.size() ? 0 : *in_x < *in_y ? -1 : 1;
  };
  const PreparedCurve::State &x = a.state(), &y = b.state();
  for (const int order : {compare(x.samples, y.samples), compare(x.texture, y.texture),
                          compare(x.midpoints, y.midpoints)}) {
    if (order != 0) return order < 0;
  }
  return keep_size && a.placement().length < b.placement().length;
}

Correspondence swapped(Correspondence found) {
  std::swap(found.on_a, found.on_b);
  found.rotation.transposeInPlace();
  if (found.on_a.back() < found.on_a.front()) {
    std::reverse(found.on_a.begin(), found.on_a.end());
    std::reverse(found.on_b.begin(), found.on_b.end());
  }
  return found;
}

Matrix read_rows(MatrixView values, const std::vector<double>& at, bool closed) {
  const Index count = values.rows();
  Matrix rows(static_cast<Index>(at.size()), values.cols());
  for (Index k = 0; k < rows.rows(); ++k) {
    double position = at[k];
    if (!closed) {
      position = std::clamp(position, 0.0, static_cast<double>(count - 1));
    } else if (position < 0 || position >= count) {
      position -= count * std::floor(position / count);
    }
    const Index from = std::min(static_cast<Index>(position), count - 1);
    const Index to = from + 1 < count ? from + 1 : 0;
    const double t = position - static_cast<double>(from);
    for (Index c = 0; c < values.cols(); ++c) {
      rows(k, c) = values(from, c) + t * (values(to, c) - values(from, c));
    }
  }
  return rows;
}

Matrix read_evenly(MatrixView values, Index segments, bool closed) {
  const Index given = values.rows() - !closed;
  if (segments == given) return values;
  std::vector<double> at(segments + !closed);
  for (std::size_t i = 0; i < at.size(); ++i) at[i] = static_cast<double>(i) * given / segments;
  return read_rows(values, at, closed);
}

Matrix dense_points(const PreparedCurve& curve) {
  const Matrix &samples = curve.samples(), &midpoints = curve.state().midpoints;
  Matrix dense(samples.rows() + midpoints.rows(), samples.cols());
  for (Index i = 0; i < dense.rows(); ++i) dense.row(i) = (i % 2 ? midpoints : samples).row(i / 2);
  return dense;
}

Matrix read_points(const PreparedCurve& curve, const std::vector<double>& at) {
  if (curve.state().midpoints.rows() == 0) {
    return read_rows(curve.samples(), at, curve.options().closed);
  }
  std::vector<double> doubled(at);
  for (double& position : doubled) position *= 2;
  return read_rows(dense_points(curve), doubled, curve.options().closed);
}

double interpolate(const std::vector<double>& x, const std::vector<double>& y, double at) {
  const auto next = std::upper_bound(x.begin() + 1, x.end() - 1, at) - x.begin();
  const double span = x[next] - x[next - 1];
  return span > 0 ? y[next - 1] + (at - x[next - 1]) / span * (y[next] - y[next - 1]) : y[next];
}

std::vector<double> at_samples_of_a(const Correspondence& correspondence, const Options& options) {
  const double z = options.samples, first = correspondence.on_a.front();
  const double turn_of_b = correspondence.on_b.back() - correspondence.on_b.front();
  std::vector<double> on_b(options.samples);
  for (int i = 0; i < options.samples; ++i) {
    const double turns = options.closed ? std::floor((i - first) / z) : 0;
    on_b[i] =
        interpolate(correspondence.on_a, correspondence.on_b, i - turns * z) + turns * turn_of_b;
  }
  return on_b;
}

}  // namespace flexform::curves
