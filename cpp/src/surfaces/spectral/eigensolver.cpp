#include "surfaces/spectral/eigensolver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <stdexcept>

#include "core/job.hpp"
#include "flexform/memory.hpp"
#include "surfaces/dense.hpp"
#include "surfaces/spectral/cholesky.hpp"

namespace flexform::surfaces {
namespace {

using Square = Eigen::Matrix<double, kBlockWidth, kBlockWidth, Eigen::RowMajor>;

// A relative residual. The eigenvalues are right to about its square.
constexpr double kTolerance = 1e-6;
// At unit area. It makes the matrix definite, and is below the first eigenvalue of a long tube.
constexpr double kShift = 1e-2;
constexpr int kMostStreams = 8;
constexpr Index kRowsATask = 1024;
constexpr Index kLeastRowsForThreads = 20'000;

// M^-1/2 K M^-1/2 + shift, which has the eigenvalues of the pair (K, M), shifted.
GraphMatrix symmetric_form(const Laplacian& laplacian, const Vector& root_masses, double shift) {
  GraphMatrix matrix = laplacian.stiffness;
  for (int i = 0; i < matrix.graph.size(); ++i) {
    matrix.diagonal[i] = matrix.diagonal[i] / laplacian.masses[i] + shift;
    for (const Edge& edge : matrix.graph.edges(i)) {
      matrix.entries[matrix.graph.number(edge)] /= root_masses[i] * root_masses[edge.to];
    }
  }
  return matrix;
}

bool same_value(double low, double high) { return high - low <= kSameEigenvalue * high; }

Index count_with_ties(const Vector& ascending, Index count) {
  count = std::min(count, ascending.size());
  while (count < ascending.size() && same_value(ascending[count - 1], ascending[count])) ++count;
  return count;
}

Index highest_multiplicity(const Vector& ascending) {
  Index highest = 1;
  for (Index k = 1, run = 1; k < ascending.size(); ++k) {
    run = ascending[k] - ascending[k - 1] <= 10 * kTolerance * ascending[k] ? run + 1 : 1;
    highest = std::max(highest, run);
  }
  return highest;
}

class Lanczos {
 public:
  // It finds eigenvalues that repeat up to `streams` times the block width.
  Lanczos(const Cholesky& factor, const Vector& constant, double shift, int streams)
      : factor_(factor), constant_(constant), shift_(shift), streams_(streams) {
    std::mt19937 random(1);
    for (int stream = 0; stream < streams; ++stream) {
      Block block(constant.size(), kBlockWidth);
      std::generate_n(block.data(), block.size(), [&] { return random() / 4294967296.0 - 0.5; });
      append(std::move(block));
    }
  }

  // The vectors' rows are in the factor's order. Empty if the space is nearly used up first.
  std::optional<Modes> run(int count) {
    Index next_test = 9 * count / 4 + 36 * streams_;
    while (width(basis_.size() + 2) < constant_.size()) {
      Block block = basis_[images_.size()];
      factor_.solve(block);
      images_.push_back(append(std::move(block)));
      if (width(images_.size()) < next_test) continue;
      if (auto modes = converged_modes(count)) return modes;
      if (next_test > 12 * count + 400 * streams_) {
        throw std::invalid_argument("its eigenvalues do not converge");
      }
      next_test = width(images_.size()) + next_test / 12;
    }
    return std::nullopt;
  }

 private:
  static Index width(std::size_t blocks) { return static_cast<Index>(blocks) * kBlockWidth; }

  // Removes from the block its parts along the basis blocks from `first` on, and returns them.
  Block project_out(Block& block, std::size_t first) const {
    block -= constant_ * (constant_.transpose().lazyProduct(block)).eval();
    Block parts = Block::Zero(width(basis_.size()), kBlockWidth);
    std::vector<Block> sums((block.rows() + kRowsATask - 1) / kRowsATask, parts);
    parallel_ranges(block.rows(), kRowsATask, [&](Index begin, Index end, int) {
      for (std::size_t j = first; j < basis_.size(); ++j) {
        Square sum = Square::Zero();
        for (Index i = begin; i < end; ++i) {
          for (int k = 0; k < kBlockWidth; ++k) sum.row(k) += basis_[j](i, k) * block.row(i);
        }
        sums[begin / kRowsATask].middleRows<kBlockWidth>(width(j)) = sum;
      }
    });
    for (const Block& sum : sums) parts += sum;
    parallel_ranges(block.rows(), kRowsATask, [&](Index begin, Index end, int) {
      for (std::size_t j = first; j < basis_.size(); ++j) {
        const Square part = parts.middleRows<kBlockWidth>(width(j));
        const double* v = basis_[j].data() + begin * kBlockWidth;
        for (Index i = begin; i < end; ++i, v += kBlockWidth) {
          block.row(i) -=
              (v[0] * part.row(0) + v[1] * part.row(1)) + (v[2] * part.row(2) + v[3] * part.row(3));
        }
      }
    });
    return parts;
  }

  // Gram-Schmidt on the block's own columns. Returns R, with block before = block after x R.
  static Square orthonormalise(Block& block) {
    Square upper = Square::Zero();
    for (int k = 0; k < kBlockWidth; ++k) {
      Eigen::RowVector4d products = Eigen::RowVector4d::Zero();
      for (Index i = 0; i < block.rows(); ++i) products += block(i, k) * block.row(i);
      const double norm = std::max(std::sqrt(products[k]), 1e-150);
      products.head(k).setZero();
      upper.row(k) = products / norm;
      Eigen::RowVector4d removed = upper.row(k) / norm, scale = Eigen::RowVector4d::Ones();
      removed[k] = 0;
      scale[k] = 1 / norm;
      for (Index i = 0; i < block.rows(); ++i) {
        block.row(i) = block.row(i).cwiseProduct(scale) - block(i, k) * removed;
      }
    }
    return upper;
  }

  // Extends the basis to span the block, and returns the block's coordinates in it. Only the last
  // few blocks hold large parts; further passes remove rounding errors, until a pass removes
  // little.
  Block append(Block block) {
    const std::size_t recent = std::min<std::size_t>(basis_.size(), 2 * streams_);
    Block coordinates = project_out(block, basis_.size() - recent);
    Square own = orthonormalise(block);
    for (int pass = 0; pass < 4; ++pass) {
      coordinates += project_out(block, 0).lazyProduct(own);
      const Square upper = orthonormalise(block);
      own = (upper * own).eval();
      if (upper.diagonal().minCoeff() > 0.7) break;
    }
    basis_.push_back(std::move(block));
    coordinates.conservativeResize(width(basis_.size()), kBlockWidth);
    coordinates.bottomRows<kBlockWidth>() = own;
    return coordinates;
  }

  std::optional<Modes> converged_modes(int wanted) const {
    const Index size = width(images_.size());
    Matrix projected = Matrix::Zero(width(basis_.size()), size);
    for (std::size_t j = 0; j < images_.size(); ++j) {
      projected.block(0, width(j), images_[j].rows(), kBlockWidth) = images_[j];
    }
    const Eigenpairs ritz = symmetric_eigenpairs(projected.topRows(size));
    const Vector inverses = ritz.values.reverse();
    const Vector values = inverses.head(size / 2).array().inverse() - shift_;
    const Index count = count_with_ties(values, std::min<Index>(wanted, size / 2));
    const Matrix mixes = ritz.vectors.rightCols(count).rowwise().reverse();
    const Matrix residuals = projected.bottomRows(width(streams_)).lazyProduct(mixes);
    for (Index k = 0; k < count; ++k) {
      if (!(residuals.col(k).norm() <= kTolerance * inverses[k])) return std::nullopt;
    }

    Modes modes{values.head(count), Matrix(constant_.size(), count)};
    parallel_ranges(constant_.size(), 256, [&](Index begin, Index end, int) {
      Matrix rows(end - begin, size);
      for (std::size_t j = 0; j < images_.size(); ++j) {
        rows.middleCols<kBlockWidth>(width(j)) = basis_[j].middleRows(begin, end - begin);
      }
      modes.vectors.middleRows(begin, end - begin) = product(rows, mixes);
    });
    return modes;
  }

  const Cholesky& factor_;
  const Vector& constant_;
  const double shift_;
  const int streams_;
  std::vector<Block> basis_;
  std::vector<Block> images_;  // the inverse times each basis block, in the basis
};

// For meshes so small that Lanczos would need most of the space.
Modes dense_modes(const Cholesky& factor, const Vector& constant, double shift, int wanted) {
  const Index size = constant.size();
  Matrix inverse(size, size);
  for (Index first = 0; first < size; first += kBlockWidth) {
    const Index columns = std::min<Index>(kBlockWidth, size - first);
    Block block = Block::Zero(size, kBlockWidth);
    block.block(first, 0, columns, columns).setIdentity();
    factor.solve(block);
    inverse.middleCols(first, columns) = block.leftCols(columns);
  }
  const Eigenpairs pairs = symmetric_eigenpairs(inverse);
  const Vector values = pairs.values.head(size - 1).reverse().array().max(1e-300).inverse() - shift;
  const Index count = count_with_ties(values, wanted);
  return {values.head(count),
          pairs.vectors.middleCols(size - 1 - count, count).rowwise().reverse()};
}

}  // namespace

Modes lowest_modes(const Laplacian& laplacian, int count) {
  const Index size = static_cast<Index>(laplacian.masses.size());
  require_memory(8.0 * size * std::min<Index>(size, 6 * count + 170), "its eigenproblem");
  const Vector root_masses = Eigen::Map<const Vector>(laplacian.masses.data(), size).cwiseSqrt();
  const double shift = kShift / root_masses.squaredNorm();
  const Cholesky factor(symmetric_form(laplacian, root_masses, shift));
  const Vector constant = root_masses(factor.order()).normalized();

  const OneThread if_small(size < kLeastRowsForThreads);
  std::optional<Modes> modes;
  for (int streams = 1; size > 4 * count + 64 * streams; streams *= 2) {
    modes = Lanczos(factor, constant, shift, streams).run(count);
    // An eigenvalue that fills the block may have further copies.
    if (!modes || highest_multiplicity(modes->values) < streams * kBlockWidth ||
        streams == kMostStreams) {
      break;
    }
    modes.reset();
  }
  if (!modes) modes = dense_modes(factor, constant, shift, count);

  const Index found = modes->values.size();
  Modes result{Vector::Zero(found + 1), Matrix::Constant(size, found + 1, 1 / root_masses.norm())};
  result.values.tail(found) = modes->values;
  for (Index place = 0; place < size; ++place) {
    const int point = factor.order()[place];
    result.vectors.row(point).tail(found) = modes->vectors.row(place) / root_masses[point];
  }
  return result;
}

}  // namespace flexform::surfaces
