#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>

#include "flexform/error.hpp"
#include "flexform/surfaces/codes.hpp"
#include "flexform/surfaces/match.hpp"
#include "flexform/surfaces/paper.hpp"
#include "flexform/surfaces/spectrum.hpp"

using namespace flexform;
using namespace flexform::surfaces;

namespace {

// A rough sheet of quads.
Surface sheet(int rows, int columns, double roughness) {
  std::mt19937 random(1);
  const auto noise = [&] { return roughness * (random() / 4294967296.0 - 0.5); };
  Surface surface{Matrix(rows * columns, 3), Faces((rows - 1) * (columns - 1), 4)};
  for (int i = 0, face = 0; i < rows * columns; ++i) {
    surface.vertices.row(i) << i / columns + noise(), i % columns + noise(), noise();
    if (i / columns + 1 < rows && i % columns + 1 < columns) {
      surface.faces.row(face++) << i, i + columns, i + columns + 1, i + 1;
    }
  }
  return surface;
}

// Turned, scaled and moved, with its vertices in reverse order.
Surface disguised(const Surface& surface) {
  Eigen::Matrix3d turn;
  turn << 1, 2, 2, 2, 1, -2, -2, 2, -1;
  const int last = static_cast<int>(surface.vertices.rows()) - 1;
  return {surface.vertices.lazyProduct(turn).colwise().reverse().array() + 7,
          last - surface.faces.array()};
}

}  // namespace

TEST_CASE("every model's codes ignore the pose, and both solvers agree") {
  const Surface surface = sheet(6, 5, 0.4);
  for (const CodeModel model :
       {CodeModel::affine, CodeModel::sparse, CodeModel::smce, CodeModel::lp}) {
    const SparseCodes codes = sparse_codes(surface, {model});
    const Indices reversed = Indices::LinSpaced(30, 29, 0);
    CHECK(codes.values.size() >= 20);
    CHECK(code_distance(codes, sparse_codes(disguised(surface), {model}), reversed).distance <
          1e-8);
    if (model == CodeModel::lp) continue;
    const SparseCodes iterated = sparse_codes(surface, {model, CodeSolver::lbfgs});
    CHECK(iterated.objectives.sum() ==
          doctest::Approx(codes.objectives.sum()).epsilon(1e-6).scale(0));
  }
}

TEST_CASE("a rectangle has its known first eigenvalue, as a mesh and as a point cloud") {
  Surface surface = sheet(31, 21, 0);
  const double pi = std::acos(-1.0), expected = std::log(pi * pi * 20 / 30);
  CHECK(std::abs(spectrum(surface, {2, 0}).log_values[0] - expected) < 0.005);
  surface.faces.resize(0, 3);
  CHECK(std::abs(spectrum(surface, {2, 0}).log_values[0] - expected) < 0.005);
}

TEST_CASE("the paper's distance is zero for the same mesh only") {
  const Surface surface = sheet(9, 8, 0.4);
  const Matrix distances = paper_distances({surface, surface, disguised(surface)}, nullptr);
  CHECK(distances(0, 1) == 0);
  CHECK(distances(0, 2) > 1);
}

TEST_CASE("bad input throws") {
  Surface outside = sheet(6, 6, 0.1), missing = outside;
  outside.faces(2, 1) = 36;
  missing.vertices(4, 0) = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_AS(sparse_codes(outside), std::invalid_argument);
  CHECK_THROWS_AS(MatchModel{missing}, std::invalid_argument);
  CHECK_THROWS_AS(spectra({sheet(3, 3, 0)}), ShapeError);
  CHECK_THROWS_AS(spectral_distance({}, {}), std::invalid_argument);
  CHECK_THROWS_AS(code_distance({}, {}, {}), std::invalid_argument);
  CHECK_THROWS_AS(sparse_codes(sheet(3, 3, 0), {CodeModel::lp, CodeSolver::lbfgs}),
                  std::invalid_argument);
}
