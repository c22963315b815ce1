#include "surfaces/paper/qr_matching.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "core/job.hpp"

namespace flexform::surfaces {
namespace {

constexpr Index kPanel = 64, kBand = 128;

// Row k of the result combines the rows of `matrix` by the code of point first + k.
FloatMatrix combine_rows(const SparseCodes& codes, Index first, Index count,
                         const FloatView& matrix) {
  FloatMatrix result = FloatMatrix::Zero(count, matrix.cols());
  for (Index k = 0; k < count; ++k) {
    for (auto entry = codes.starts[first + k]; entry < codes.starts[first + k + 1]; ++entry) {
      result.row(k) += static_cast<float>(codes.values[entry]) * matrix.row(codes.rows[entry]);
    }
  }
  return result;
}

// Entries this small would soon be denormal numbers, which slow a processor a hundredfold.
void flush_tiny(FloatMatrix& matrix) {
  matrix = (matrix.array().abs() < 1e-12f).select(0.0f, matrix);
}

// The product of a panel's Householder reflections, as I - vectors' x images.
struct Reflections {
  FloatMatrix vectors, images;
  Eigen::VectorXf signs;  // of the diagonal of R
};

// Each row of the panel is a column to be reduced.
Reflections reduce(FloatMatrix panel) {
  const Index count = panel.rows(), length = panel.cols();
  Reflections result{FloatMatrix::Zero(count, length), FloatMatrix::Zero(count, length),
                     Eigen::VectorXf::Ones(count)};
  for (Index k = 0; k < count; ++k) {
    auto vector = result.vectors.row(k);
    const float norm = panel.row(k).tail(length - k).norm();
    if (norm < 1e-6f) continue;  // the column depends on those before it
    result.signs[k] = panel(k, k) < 0 ? 1.0f : -1.0f;
    vector.tail(length - k) = panel.row(k).tail(length - k);
    vector[k] -= result.signs[k] * norm;
    vector *= std::sqrt(2 / vector.squaredNorm());
    for (Index later = k + 1; later < count; ++later) {
      panel.row(later) -= panel.row(later).dot(vector) * vector;
    }
    for (Index before = 0; before < k; ++before) {
      result.images.row(before) -= result.images.row(before).dot(vector) * vector;
    }
    result.images.row(k) = vector;
  }
  flush_tiny(result.vectors);
  flush_tiny(result.images);
  return result;
}

Eigen::VectorXf squared_code_norms(const SparseCodes& codes) {
  Eigen::VectorXf norms(codes.starts.size() - 1);
  for (Index i = 0; i < norms.size(); ++i) {
    const Eigen::Map<const Vector> code(codes.values.data() + codes.starts[i],
                                        codes.starts[i + 1] - codes.starts[i]);
    norms[i] = static_cast<float>(code.squaredNorm());
  }
  return norms;
}

}  // namespace

// R is never formed: with Q so far, the next columns of R are a few rows of Q added up.
FloatMatrix transposed_q(const SparseCodes& codes) {
  const Index size = static_cast<Index>(codes.starts.size()) - 1;
  FloatMatrix q = FloatMatrix::Identity(size, size);
  for (Index first = 0; first < size; first += kPanel) {
    const Index count = std::min(kPanel, size - first), rest = size - first;
    const Reflections step = reduce(combine_rows(codes, first, count, q.rightCols(rest)));
    const FloatMatrix vectors = step.vectors.transpose();
    parallel_ranges(size, kBand, [&](Index begin, Index end, int) {
      auto band = q.block(begin, first, end - begin, rest);
      FloatMatrix parts = float_product(band, vectors);
      flush_tiny(parts);
      if (!parts.isZero(0)) {
        FloatMatrix reflected = band - float_product(parts, step.images);
        flush_tiny(reflected);
        band = reflected;
      }
      band.leftCols(count) *= step.signs.asDiagonal();
    });
  }
  return q.transpose();
}

// With G = Qa Qb', the rows of the Qs have the products G, and the columns of the Rs have Ca' G Cb.
// The rows have unit length, and each column of R is as long as its code.
FloatMatrix edge_weights(const SparseCodes& a, const FloatMatrix& transposed_q_a,
                         const SparseCodes& b, const FloatMatrix& transposed_q_b) {
  const Index size = transposed_q_a.rows();
  FloatMatrix products(size, size), weights(size, size);
  parallel_ranges(size, kBand, [&](Index begin, Index end, int) {
    products.middleRows(begin, end - begin) =
        transposed_float_product(transposed_q_a.middleCols(begin, end - begin), transposed_q_b);
  });
  const Eigen::VectorXf norms_a = squared_code_norms(a), norms_b = squared_code_norms(b);
  parallel_ranges(size, kBand, [&](Index begin, Index end, int) {
    const Index count = end - begin;
    const FloatMatrix half = combine_rows(a, begin, count, products).transpose();
    auto band = weights.middleRows(begin, count);
    band = 2 - 2 * (products.middleRows(begin, count) + combine_rows(b, 0, size, half).transpose())
                       .array();
    band.colwise() += norms_a.segment(begin, count);
    band.rowwise() += norms_b.transpose();
  });
  return weights;
}

Indices greedy_matching(const FloatMatrix& weights) {
  const Index size = weights.rows();
  Indices target_of(size);
  std::vector<char> taken(size, 0);
  for (Index i = 0; i < size; ++i) {
    int best = -1;
    for (int j = 0; j < size; ++j) {
      if (!taken[j] && (best < 0 || weights(i, j) < weights(i, best))) best = j;
    }
    target_of[i] = best;
    taken[best] = 1;
  }
  bool improved = true;
  while (improved) {
    improved = false;
    for (Index i = 0; i < size; ++i) {
      checkpoint();
      for (Index k = 0; k < i; ++k) {
        const double now = double(weights(i, target_of[i])) + weights(k, target_of[k]);
        const double swapped = double(weights(i, target_of[k])) + weights(k, target_of[i]);
        if (!(swapped < now - 1e-6 * (1 + std::abs(now)))) continue;
        std::swap(target_of[i], target_of[k]);
        improved = true;
      }
    }
  }
  return target_of;
}

}  // namespace flexform::surfaces
