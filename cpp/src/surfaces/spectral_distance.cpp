#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "flexform/surfaces/spectrum.hpp"
#include "surfaces/job.hpp"

namespace flexform::surfaces {
namespace {

constexpr double kStrainCost = 0.03;

// A spectrum, with what its side of the least-squares problem needs.
class Side {
 public:
  explicit Side(const Spectrum& spectrum) : spectrum_(spectrum) {
    const Matrix& slopes = spectrum.strain_slopes;
    if (slopes.rows() != spectrum.log_values.size() || slopes.cols() != kStrains ||
        slopes.rows() == 0 || !slopes.allFinite() || !spectrum.log_values.allFinite()) {
      throw std::invalid_argument("a spectrum is malformed");
    }
    Eigen::Matrix<double, kStrains, kStrains> normal = slopes.transpose().lazyProduct(slopes);
    normal.diagonal().array() += kStrainCost * slopes.rows();
    inverse_ = normal.inverse();
  }

  double distance(const Side& other, bool strain) const {
    const Vector &a = spectrum_.log_values, &b = other.spectrum_.log_values;
    if (a.size() != b.size()) throw std::invalid_argument("the spectra differ in length");
    double squared = (a - b).squaredNorm();
    if (strain) squared -= std::max(explained(b), other.explained(a));
    return std::sqrt(std::max(0.0, squared) / a.size());
  }

 private:
  double explained(const Vector& other) const {
    Eigen::Matrix<double, kStrains, 1> pull =
        spectrum_.strain_slopes.transpose().lazyProduct(other - spectrum_.log_values);
    return pull.dot(inverse_ * pull);
  }

  const Spectrum& spectrum_;
  Eigen::Matrix<double, kStrains, kStrains> inverse_;
};

}  // namespace

double spectral_distance(const Spectrum& a, const Spectrum& b, bool strain) {
  return Side(a).distance(Side(b), strain);
}

Matrix spectral_distances(const std::vector<Spectrum>& rows, const std::vector<Spectrum>* columns,
                          bool strain, const Execution& execution) {
  const std::vector<Spectrum>& others = columns ? *columns : rows;
  const std::vector<Side> left(rows.begin(), rows.end()), right(others.begin(), others.end());
  return pair_matrix(
      left.size(), right.size(), !columns, execution,
      [&](std::size_t i, std::size_t j, const Job&) { return left[i].distance(right[j], strain); });
}

}  // namespace flexform::surfaces
