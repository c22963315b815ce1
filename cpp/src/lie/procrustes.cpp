#include "lie/procrustes.hpp"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <cmath>

namespace flexform::lie {
namespace {

double planar_rotation(const double* m, double* rotation) {
  const double along = m[0] + m[3], across = m[2] - m[1];
  const double gain = std::sqrt(along * along + across * across);
  rotation[0] = rotation[3] = gain > 0 ? along / gain : 1;
  rotation[2] = gain > 0 ? across / gain : 0;
  rotation[1] = -rotation[2];
  return gain;
}

template <class Square>
double rotation_by_svd(const double* covariance, int n, double* rotation) {
  const Eigen::Map<const Square> m(covariance, n, n);
  const Eigen::JacobiSVD<Square, Eigen::NoQRPreconditioner> svd(
      m, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Square u = svd.matrixU();
  if (u.determinant() * Square(svd.matrixV()).determinant() < 0) u.col(n - 1) *= -1;
  Eigen::Map<Square> best(rotation, n, n);
  best = u.lazyProduct(svd.matrixV().transpose());
  return best.cwiseProduct(m).sum();
}

// With singular values s1, s2 and s3, the last signed like the determinant, the maximum is their
// sum t: the largest root of (t^2 - |M|^2)^2 - 8 t det M - 4 |cofactors|^2. The rotation is then a
// combination of M, its cofactors and M M^T M, which is far quicker than a decomposition.
double spatial_rotation(const double* covariance, double* rotation) {
  using Matrix3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;
  const Eigen::Map<const Matrix3> m(covariance);
  Matrix3 cofactors;
  for (int r = 0; r < 3; ++r) {
    for (int c = 0; c < 3; ++c) {
      const int r1 = (r + 1) % 3, r2 = (r + 2) % 3, c1 = (c + 1) % 3, c2 = (c + 2) % 3;
      cofactors(r, c) = m(r1, c1) * m(r2, c2) - m(r1, c2) * m(r2, c1);
    }
  }
  const double norm = m.squaredNorm(), cofactor_norm = cofactors.squaredNorm();
  const double determinant = m.row(0).dot(cofactors.row(0));
  double gain = std::sqrt(norm + 2 * std::sqrt(3 * cofactor_norm));  // an upper bound
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double excess = gain * gain - norm;
    const double slope = 4 * gain * excess - 8 * determinant;
    // The slope vanishes when the best rotation is not unique, as for straight lines.
    if (!(slope > 1e-2 * gain * norm)) break;
    const double step = (excess * excess - 8 * gain * determinant - 4 * cofactor_norm) / slope;
    if (step <= 1e-15 * gain) {
      Eigen::Map<Matrix3> best(rotation);
      best = ((excess / 2 + norm) * m + gain * cofactors - m * m.transpose() * m) * (8 / slope);
      return gain;
    }
    gain -= step;
  }
  return rotation_by_svd<Matrix3>(covariance, 3, rotation);
}

}  // namespace

double best_rotation(const Matrix& covariance, Matrix& rotation) {
  const auto n = static_cast<int>(covariance.rows());
  if (n == 2) return planar_rotation(covariance.data(), rotation.data());
  if (n == 3) return spatial_rotation(covariance.data(), rotation.data());
  return rotation_by_svd<Matrix>(covariance.data(), n, rotation.data());
}

}  // namespace flexform::lie
