// How the Laplacian's modes answer, to first order, when space is stretched.
#pragma once

#include <vector>

#include "flexform/surfaces/spectrum.hpp"
#include "surfaces/mesh/mesh.hpp"

namespace flexform::surfaces {

// The derivatives of a number by each strain.
using Slopes = Eigen::Matrix<double, 1, kStrains>;

struct DensitySample {
  double mass, density;
  Slopes mass_slopes, density_slopes;
};

class StrainedModes {
 public:
  // The constant and the `count` lowest other modes of a connected mesh.
  StrainedModes(const Mesh& mesh, int count);

  Slopes value_slopes(Index mode) const;

  // Appends, for each point, the sum of (1 - value / cutoff) x vector^2 over the modes below the
  // cutoff. As the weights fall to zero, nothing jumps when two eigenvalues cross. The slopes allow
  // for mixing among the computed modes only. `cutoff_slopes` are of the cutoff's logarithm.
  void add_density(double cutoff, const Slopes& cutoff_slopes,
                   std::vector<DensitySample>& samples) const;

  Vector values;

 private:
  Matrix vectors_;
  std::vector<double> masses_;
  std::vector<Slopes> mass_slopes_;
  // The derivatives of both matrices in the basis of the modes, with the strains side by side.
  Matrix stiffness_changes_, mass_changes_;
};

}  // namespace flexform::surfaces
