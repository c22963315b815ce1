#include <doctest/doctest.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "flexform/surfaces/match.hpp"
#include "flexform/surfaces/mean.hpp"
#include "shapes.hpp"

using namespace flexform;
using namespace flexform::surfaces;

TEST_CASE("a surface with a missing coordinate has no model") {
  Surface missing = sheet(6, 6, 0.1);
  missing.vertices(4, 0) = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_AS(MatchModel{missing}, std::invalid_argument);
}

TEST_CASE("a null or moved-from model throws") {
  CHECK_THROWS_AS(MatchModel(nullptr), std::invalid_argument);
  MatchModel first(sheet(6, 6, 0.1));
  const MatchModel second = std::move(first);
  CHECK_THROWS_AS(match(first, second), std::invalid_argument);
  CHECK_THROWS_AS(matched_code_distances({second, first}, nullptr), std::invalid_argument);
}

TEST_CASE("an empty aligned model throws") {
  CHECK_THROWS_AS(AlignedModel(nullptr), std::invalid_argument);
  AlignedModel first(sheet(6, 6, 0.1));
  const AlignedModel second = std::move(first);
  CHECK_THROWS_AS(aligned_distance(first, second), std::invalid_argument);
}

TEST_CASE("a copy is aligned, matched and averaged exactly") {
  const Surface surface = sheet(9, 7, 0.5), copy = disguised(surface);
  CHECK(aligned_distance(AlignedModel(surface), AlignedModel(copy)) < 1e-4);
  const MatchModel a(surface), b(copy);
  const Match found = match(a, b);
  CHECK(found.target_of == Indices::LinSpaced(63, 62, 0));
  CHECK(transfer(surface, copy, found.points, surface.vertices.topRows(1))
            .isApprox(copy.vertices.bottomRows(1), 1e-6));
  const Mean average = mean({a, b});
  CHECK(average.converged);
  CHECK(average.aligned[0].points.isApprox(average.aligned[1].points, 1e-3));
}
