#include <doctest/doctest.h>

#include <stdexcept>

#include "flexform/surfaces/codes.hpp"
#include "flexform/surfaces/paper.hpp"
#include "shapes.hpp"

using namespace flexform;
using namespace flexform::surfaces;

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

TEST_CASE("the paper's distance is zero for the same mesh only") {
  const Surface surface = sheet(9, 8, 0.4);
  const Matrix distances = paper_distances({surface, surface, disguised(surface)}, nullptr);
  CHECK(distances(0, 1) == 0);
  CHECK(distances(0, 2) > 1);
}

TEST_CASE("codes of different models are not compared") {
  const Surface surface = sheet(6, 5, 0.4);
  const Indices same = Indices::LinSpaced(30, 0, 29);
  CHECK_THROWS_AS(
      code_distance(sparse_codes(surface), sparse_codes(surface, {CodeModel::lp}), same),
      std::invalid_argument);
}

TEST_CASE("bad input to the codes throws") {
  const Surface sound = sheet(9, 8, 0.1);
  Surface outside = sound;
  outside.faces(2, 1) = 72;
  CHECK_THROWS_AS(sparse_codes(outside), std::invalid_argument);
  CHECK_THROWS_AS(code_distance({}, {}, {}), std::invalid_argument);
  for (const CodeOptions options :
       {CodeOptions{CodeModel::lp, CodeSolver::lbfgs}, CodeOptions{static_cast<CodeModel>(9)},
        CodeOptions{CodeModel::affine, static_cast<CodeSolver>(-1)}}) {
    CHECK_THROWS_AS(sparse_codes(sound, options), std::invalid_argument);
    CHECK_THROWS_AS(paper_match(sound, sound, {options}), std::invalid_argument);
  }
}
