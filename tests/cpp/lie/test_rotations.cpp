#include <doctest/doctest.h>

#include <Eigen/LU>
#include <Eigen/SVD>

#include "flexform/lie/groups.hpp"
#include "lie/procrustes.hpp"

using namespace flexform;

TEST_CASE("the best rotation gains the sum of the signed singular values") {
  std::srand(1);
  for (const int n : {2, 3, 4}) {
    for (int trial = 0; trial < 12; ++trial) {
      const int rank = trial % (n + 1);
      Matrix covariance = Matrix::Zero(n, n);
      for (int k = 0; k < rank; ++k) {
        const Vector u = Vector::Random(n), v = Vector::Random(n);
        covariance += u.lazyProduct(v.transpose());
      }
      Vector values =
          Eigen::JacobiSVD<Matrix, Eigen::NoQRPreconditioner>(covariance).singularValues();
      if (covariance.determinant() < 0) values[n - 1] *= -1;
      Matrix rotation(n, n);
      CHECK(lie::best_rotation(covariance, rotation) == doctest::Approx(values.sum()));
      CHECK(rotation.cwiseProduct(covariance).sum() == doctest::Approx(values.sum()));
      CHECK(rotation.lazyProduct(rotation.transpose()).isIdentity(1e-12));
      CHECK(rotation.determinant() > 0);
    }
  }
}

TEST_CASE("a stack of rotations has a logarithm for each") {
  const Matrix turns = (Matrix(4, 2) << 0, -1, 1, 0, 1, 0, 0, 1).finished();
  const Matrix logs = lie::so::log(turns);
  CHECK(logs(1, 0) == doctest::Approx(std::acos(0.0)));
  CHECK(logs(3, 0) == 0);
  CHECK_THROWS_AS(lie::so::log(turns.topRows(3)), std::invalid_argument);
}
