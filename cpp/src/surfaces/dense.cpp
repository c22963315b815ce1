#include "surfaces/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>

namespace flexform::surfaces {

Eigenpairs symmetric_eigenpairs(const MatrixView& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Eigenpairs generalised_eigenpairs(const MatrixView& a, const MatrixView& b) {
  const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> solver(a, b);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Matrix product(const MatrixView& a, const MatrixView& b) { return a * b; }
Matrix transposed_product(const MatrixView& a, const MatrixView& b) { return a.transpose() * b; }

FloatMatrix float_product(const FloatView& a, const FloatView& b) { return a * b; }
FloatMatrix transposed_float_product(const FloatView& a, const FloatView& b) {
  return a.transpose() * b;
}

Matrix solve_positive(const MatrixView& a, const MatrixView& b) {
  return Eigen::LLT<Eigen::MatrixXd>(a).solve(Eigen::MatrixXd(b));
}

std::vector<int> nearest_rows(const FloatView& rows, const FloatView& queries) {
  constexpr Index kQueriesAtOnce = 64;
  const FloatMatrix columns = -2 * rows.transpose();
  const Eigen::RowVectorXf norms = rows.rowwise().squaredNorm();
  std::vector<int> nearest(queries.rows());
  for (Index first = 0; first < queries.rows(); first += kQueriesAtOnce) {
    const Index count = std::min(kQueriesAtOnce, queries.rows() - first);
    FloatMatrix costs = float_product(queries.middleRows(first, count), columns);
    for (Index k = 0; k < count; ++k) {
      costs.row(k) += norms;
      const float* begin = &costs(k, 0);
      const float* least = std::find(begin, begin + costs.cols() - 1, costs.row(k).minCoeff());
      nearest[first + k] = static_cast<int>(least - begin);
    }
  }
  return nearest;
}

}  // namespace flexform::surfaces
