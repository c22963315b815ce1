#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>

#include "flexform/error.hpp"
#include "flexform/surfaces/spectrum.hpp"
#include "shapes.hpp"

using namespace flexform;
using namespace flexform::surfaces;

TEST_CASE("a rectangle has its known first eigenvalue, as a mesh and as a point cloud") {
  Surface surface = sheet(31, 21, 0);
  const double pi = std::acos(-1.0), expected = std::log(pi * pi * 20 / 30);
  CHECK(std::abs(spectrum(surface, {2, 0}).log_values[0] - expected) < 0.005);
  surface.faces.resize(0, 3);
  CHECK(std::abs(spectrum(surface, {2, 0}).log_values[0] - expected) < 0.005);
}

TEST_CASE("bad input to the spectrum throws") {
  CHECK_THROWS_AS(spectra({sheet(3, 3, 0)}), ShapeError);
  CHECK_THROWS_AS(spectral_distance({}, {}), std::invalid_argument);
}
