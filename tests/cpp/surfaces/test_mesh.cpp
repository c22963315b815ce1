#include <doctest/doctest.h>

#include <stdexcept>
#include "shapes.hpp"

using namespace flexform;
using namespace flexform::surfaces;

TEST_CASE("polygons are cut into fans") {
  CHECK(triangulate(Indices{{4, 2, 3}}, Indices{{0, 1, 2, 3, 8, 9, 4, 5, 6}}) ==
        Faces{{0, 1, 2}, {0, 2, 3}, {4, 5, 6}});
  CHECK(triangulate(Faces{{0, 1, 2, 3}}) == Faces{{0, 1, 2}, {0, 2, 3}});
  CHECK_THROWS_AS(triangulate(Indices{{4, 3}}, Indices{{0, 1, 2}}), std::invalid_argument);
}
