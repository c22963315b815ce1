#include "curves/smoothing.hpp"

#include <cmath>
#include <vector>

namespace flexform::curves {
namespace {

void continued_row(MatrixView values, Index i, Ends ends, double* row) {
  const Index last = values.rows() - 1;
  const Index period = ends == Ends::wrap ? last + 1 : 2 * last;
  const Index turns = (i >= 0 ? i : i - period + 1) / period;
  i -= turns * period;
  const bool back = i > last;
  for (Index c = 0; c < values.cols(); ++c) {
    row[c] = values(back ? period - i : i, c);
    if (ends != Ends::extend) continue;
    if (back) row[c] = 2 * values(last, c) - row[c];
    row[c] += 2 * static_cast<double>(turns) * (values(last, c) - values(0, c));
  }
}

}  // namespace

Matrix pad(MatrixView values, Index margin, Ends ends) {
  const Index count = values.rows();
  Matrix padded(count + 2 * margin, values.cols());
  padded.middleRows(margin, count) = values;
  for (Index k = 1; k <= margin; ++k) {
    continued_row(values, -k, ends, &padded(margin - k, 0));
    continued_row(values, count - 1 + k, ends, &padded(margin + count - 1 + k, 0));
  }
  return padded;
}

Matrix smooth(MatrixView values, double sigma, Ends ends, Index stride) {
  const Index count = values.rows(), n = values.cols();
  const auto reach = static_cast<Index>(std::ceil(3 * sigma));
  std::vector<double> weights(reach + 1, 1.0);
  double total = 1;
  for (Index k = 1; k <= reach; ++k) {
    weights[k] = std::exp(-0.5 * static_cast<double>(k * k) / (sigma * sigma));
    total += 2 * weights[k];
  }

  const Matrix padded = pad(values, reach, ends);
  Matrix smoothed = Matrix::Zero((count + stride - 1) / stride, n);
  // Without a stride the rows are one run of numbers, which vectorises.
  const Index runs = stride == 1 ? 1 : smoothed.rows(), run = stride == 1 ? smoothed.size() : n;
  for (Index k = 0; k <= reach; ++k) {
    const double weight = weights[k] / total / (k == 0 ? 2 : 1);
    for (Index r = 0; r < runs; ++r) {
      const double* centre = padded.data() + (reach + r * stride) * n;
      double* out = &smoothed(r, 0);
      for (Index c = 0; c < run; ++c) out[c] += weight * (centre[c - k * n] + centre[c + k * n]);
    }
  }
  return smoothed;
}

}  // namespace flexform::curves
