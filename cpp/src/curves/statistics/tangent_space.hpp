// The tangent space at one polygon, for polygons that correspond to it point by point.
#pragma once

#include "flexform/matrix.hpp"

namespace flexform::curves {

// Polygons come in facing the base and in its units, wherever they lie, and go out centred.
class TangentSpace {
 public:
  virtual ~TangentSpace() = default;

  virtual Index size() const = 0;
  // The factor that gives a polygon the size at which the metric compares it with the base. The
  // functions below expect polygons of that size.
  virtual double fit(const Matrix& points) const = 0;
  // A vector whose norm is the length of the geodesic.
  virtual Vector log(const Matrix& points) const = 0;
  virtual Matrix exp(VectorView vector) const = 0;
  // The base, deformed as `source` is into `deformed`.
  virtual Matrix transfer(const Matrix& source, const Matrix& deformed) const = 0;
};

// The centred polygon of a path that should end where it starts, if `closed`. The gap that the
// metrics leave is small, and each edge takes a share of it in proportion to its length.
Matrix polygon_of(Matrix path, bool closed);

}  // namespace flexform::curves
