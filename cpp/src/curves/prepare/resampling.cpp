#include "curves/prepare/resampling.hpp"

#include <algorithm>
#include <cmath>

namespace flexform::curves {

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

}  // namespace flexform::curves
