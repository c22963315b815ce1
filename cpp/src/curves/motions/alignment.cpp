#include "flexform/curves/alignment.hpp"

#include <stdexcept>

#include "core/settings.hpp"
#include "curves/motions/frames.hpp"
#include "curves/motions/uniform_search.hpp"

namespace flexform::curves {
namespace {

constexpr Index kMostPoints = 5000;  // the search is quadratic, and cannot be cancelled

}  // namespace

CyclicAlignment align(const Representation& a, const Representation& b,
                      const AlignmentOptions& options) {
  a.check_comparable(b);
  require_between("max_rotation", options.max_rotation.value_or(0), 0, 180);
  if (a.closed() && a.size() > kMostPoints) {
    throw std::invalid_argument("closed curves of over 5000 points must be resampled to align");
  }
  const Matrix points = b.points();
  const Shift shift = nearest_shift(in_frame(a.points(), 1, a.frame()),
                                    in_frame(points, 1, a.frame()), a.closed(), a.frame(), options);
  const Representation aligned =
      represent(in_frame(shifted(points, shift), 1, a.frame()), a.closed(), a.frame());
  return {aligned,        a.distance(aligned), shift.start,
          shift.reversed, shift.mirrored,      shift.rotation};
}

}  // namespace flexform::curves
