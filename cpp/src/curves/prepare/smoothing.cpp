#include "curves/prepare/smoothing.hpp"

#include <cmath>

namespace flexform::curves {

Vectors pad(const Vectors& values, Index margin, Ends ends) {
  const Index count = values.rows();
  Vectors padded(count + 2 * margin, values.cols());
  for (Index c = 0; c < values.cols(); ++c) {
    const auto column = values.col(c);
    auto before = padded.col(c).head(margin), after = padded.col(c).tail(margin);
    padded.col(c).segment(margin, count) = column;
    if (ends == Ends::wrap) {
      before = column.tail(margin);
      after = column.head(margin);
      continue;
    }
    before = column.segment(1, margin).reverse();
    after = column.segment(count - 1 - margin, margin).reverse();
    if (ends == Ends::extend) {
      before = 2 * column[0] - before;
      after = 2 * column[count - 1] - after;
    }
  }
  return padded;
}

Vectors smooth(const Vectors& values, double sigma, Ends ends, Index stride) {
  const auto reach = static_cast<Index>(std::ceil(3 * sigma));
  Eigen::VectorXd weights(2 * reach + 1);
  weights[reach] = 1;
  for (Index k = 1; k <= reach; ++k) {
    weights[reach - k] = weights[reach + k] =
        std::exp(-0.5 * static_cast<double>(k * k) / (sigma * sigma));
  }
  weights /= weights.sum();

  const Vectors padded = pad(values, reach, ends);
  Vectors smoothed = Vectors::Zero((values.rows() + stride - 1) / stride, values.cols());
  for (Index c = 0; c < values.cols(); ++c) {
    // Each order of the loops vectorises in its own case.
    for (Index k = 0; stride == 1 && k < weights.size(); ++k) {
      smoothed.col(c) += weights[k] * padded.col(c).segment(k, smoothed.rows());
    }
    for (Index r = 0; stride > 1 && r < smoothed.rows(); ++r) {
      smoothed(r, c) = weights.dot(padded.col(c).segment(r * stride, weights.size()).matrix());
    }
  }
  return smoothed;
}

}  // namespace flexform::curves
