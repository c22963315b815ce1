#include "curves/prepare/order.hpp"

#include <algorithm>

#include "curves/lattice/search_data.hpp"
#include "curves/tolerances.hpp"

namespace flexform::curves {

bool are_copies(const PreparedCurve& a, const PreparedCurve& b) {
  return std::abs(a.search_data().spread - b.search_data().spread) < kSameShape &&
         (a.samples() - b.samples()).cwiseAbs().maxCoeff() < kSameShape;
}

bool precedes(const PreparedCurve& a, const PreparedCurve& b, bool keep_size) {
  const double a_spread = a.search_data().spread, b_spread = b.search_data().spread;
  if (a_spread != b_spread) return a_spread < b_spread;
  const auto compare = [](const auto& x, const auto& y) {
    if (x.size() != y.size()) return x.size() < y.size() ? -1 : 1;
    const auto [in_x, in_y] = std::mismatch(x.data(), x.data() + x.size(), y.data());
    if (in_x == x.data() + x.size()) return 0;
    return *in_x < *in_y ? -1 : 1;
  };
  const PreparedCurve::State &x = a.state(), &y = b.state();
  for (const int order :
       {compare(x.samples, y.samples), compare(x.texture, y.texture),
        compare(x.midpoints, y.midpoints), compare(x.landmarks.at, y.landmarks.at)}) {
    if (order != 0) return order < 0;
  }
  return keep_size && a.placement().length < b.placement().length;
}

}  // namespace flexform::curves
