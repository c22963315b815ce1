#include <doctest/doctest.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "flexform/surfaces/match.hpp"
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
