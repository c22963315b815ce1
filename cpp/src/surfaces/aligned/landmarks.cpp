#include "surfaces/aligned/landmarks.hpp"

#include <stdexcept>
#include <string>

namespace flexform::surfaces {
namespace {

// From the centre, in root-mean-square radii.
constexpr double kFarthestLandmark = 10;

}  // namespace

void require_landmarks(const MatrixView& landmarks, const Frame& frame) {
  if (landmarks.cols() != 3 || landmarks.rows() > kMaxLandmarks) {
    throw std::invalid_argument("its landmarks must be up to " + std::to_string(kMaxLandmarks) +
                                " points of 3 coordinates");
  }
  const Points points = frame.rows_to_local(landmarks);
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (points[k].norm() <= kFarthestLandmark) continue;
    throw std::invalid_argument(
        "its landmark " + std::to_string(k) +
        " is missing, or far from the surface: are they in the same units?");
  }
}

LandmarkPairs pair_landmarks(const Matrix& a, const Frame& frame_a, const Matrix& b,
                             const Frame& frame_b) {
  if (a.rows() == 0 || b.rows() == 0) return {};
  if (a.rows() != b.rows()) {
    throw std::invalid_argument("one surface has " + std::to_string(a.rows()) +
                                " landmarks, and another has " + std::to_string(b.rows()));
  }
  return {frame_a.rows_to_local(a), frame_b.rows_to_local(b)};
}

}  // namespace flexform::surfaces
