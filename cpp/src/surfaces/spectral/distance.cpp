// With r the difference of two spectra's coordinates and J the strain slopes of either,
//   distance^2 = the least |r - J s|^2 + kStrainCost |s| over all strains s.
// The cost is not squared, so a small difference is never put down to a stretch.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/pair_matrix.hpp"
#include "flexform/surfaces/spectrum.hpp"
#include "surfaces/dense.hpp"

namespace flexform::surfaces {
namespace {

constexpr double kStrainCost = 0.007;
constexpr double kDensityWeight = 1.5;
constexpr std::size_t kLeastBatch = 256;

using PerStrain = Eigen::Array<double, kStrains, 1>;

// The first eigenvalues change most with the pose, and weigh a little less.
Vector coordinate_weights(const Spectrum& spectrum) {
  const Index count = spectrum.log_values.size();
  const Matrix& slopes = spectrum.strain_slopes;
  if (count == 0 || spectrum.log_densities.size() != kDensityBands ||
      slopes.rows() != count + kDensityBands || slopes.cols() != kStrains ||
      !std::isfinite(spectrum.log_values.sum() + spectrum.log_densities.sum() + slopes.sum())) {
    throw std::invalid_argument("a spectrum is malformed");
  }
  Vector weights = Vector::Constant(slopes.rows(), kDensityWeight / std::sqrt(kDensityBands));
  for (Index k = 0; k < count; ++k) weights[k] = std::sqrt(std::sqrt(k + 1.0));
  weights.head(count).normalize();
  return weights;
}

// A spectrum, with its strain slopes in the eigenbasis of J'J.
class StrainableSpectrum {
 public:
  explicit StrainableSpectrum(const Spectrum& spectrum)
      : coordinates_(spectral_coordinates(spectrum)) {
    const Matrix slopes = coordinate_weights(spectrum).asDiagonal() * spectrum.strain_slopes;
    const auto [values, vectors] = symmetric_eigenpairs(slopes.transpose().lazyProduct(slopes));
    stiffnesses_ = values.cwiseMax(0.0);
    directions_ = slopes.lazyProduct(vectors).transpose();
  }

  double distance(const StrainableSpectrum& other, bool strain) const {
    if (coordinates_.size() != other.coordinates_.size()) {
      throw std::invalid_argument("the spectra differ in length");
    }
    double squared = (coordinates_ - other.coordinates_).squaredNorm();
    if (strain) squared -= std::max(saving(other), other.saving(*this));
    return std::sqrt(std::max(0.0, squared));
  }

 private:
  // In the eigenbasis of J'J, the best strain of size t is t x pull / (t x stiffness + cost / 2).
  // Newton's method finds the t at which that is consistent.
  double saving(const StrainableSpectrum& other) const {
    PerStrain pulls;
    for (int k = 0; k < kStrains; ++k) {
      pulls[k] = directions_.row(k).dot(other.coordinates_ - coordinates_);
    }
    const double half_cost = kStrainCost / 2;
    if (pulls.square().sum() <= half_cost * half_cost) return 0;
    double size = 0;
    for (int step = 0; step < 50; ++step) {
      const PerStrain compliance = (size * stiffnesses_ + half_cost).inverse();
      const PerStrain parts = (pulls * compliance).square();
      const double excess = std::sqrt(parts.sum()) - 1;
      if (excess < 1e-12) break;
      size += excess * parts.sum() / (parts * compliance * stiffnesses_).sum();
    }
    return (stiffnesses_ * (size * pulls / (size * stiffnesses_ + half_cost)).square()).sum();
  }

  Vector coordinates_;
  PerStrain stiffnesses_;
  Matrix directions_;
};

}  // namespace

Vector spectral_coordinates(const Spectrum& spectrum) {
  Vector coordinates = coordinate_weights(spectrum);
  coordinates.head(spectrum.log_values.size()).array() *= spectrum.log_values.array();
  coordinates.tail(kDensityBands).array() *= spectrum.log_densities.array();
  return coordinates;
}

double spectral_distance(const Spectrum& a, const Spectrum& b, bool strain) {
  return StrainableSpectrum(a).distance(StrainableSpectrum(b), strain);
}

Matrix spectral_distances(const std::vector<Spectrum>& rows, const std::vector<Spectrum>* columns,
                          bool strain, const Execution& execution) {
  const std::vector<Spectrum>& others = columns ? *columns : rows;
  const std::vector<StrainableSpectrum> left(rows.begin(), rows.end()),
      right(others.begin(), others.end());
  const auto between = [&](std::size_t i, std::size_t j) {
    return left[i].distance(right[j], strain);
  };
  return pair_matrix({left.size(), right.size(), !columns, kLeastBatch}, execution,
                     [&] { return between; });
}

}  // namespace flexform::surfaces
