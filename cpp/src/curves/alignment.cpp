#include "flexform/curves/alignment.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "curves/candidates.hpp"
#include "curves/frames.hpp"
#include "curves/uniform_search.hpp"

namespace flexform::curves {
namespace {

constexpr Index kMostPoints = 5000;  // the search is quadratic, and cannot be cancelled

Index following(Index row, bool reversed, Index count) {
  if (reversed) return row == 0 ? count - 1 : row - 1;
  return row + 1 == count ? 0 : row + 1;
}

template <int N>
Matrix covariance_at(const Matrix& a, const Matrix& b, Index row, bool reversed) {
  lie::Square<N> sum = lie::Square<N>::Zero(a.cols(), a.cols());
  for (Index i = 0; i < a.rows(); ++i, row = following(row, reversed, a.rows())) {
    sum.noalias() += point_at<N>(a, i).lazyProduct(point_at<N>(b, row).transpose());
  }
  return sum;
}

// Eq. 20 squared, abandoned once it passes `bound`. `b` is centred.
template <int N>
double shift_cost(const Motions<N>& a, const Matrix& b, const Shift& shift, Frame frame,
                  double bound) {
  const lie::Square<N> rotation = shift.rotation;
  lie::Point<N> offset = frame_anchor(frame, b.cols());
  if (frame == Frame::authors) offset -= rotation.lazyProduct(point_at<N>(b, shift.start));
  const auto placed = [&](Index row) -> lie::Point<N> {
    return rotation.lazyProduct(point_at<N>(b, row)) + offset;
  };
  Index row = shift.start;
  lie::Point<N> from = placed(row);
  double sum = 0;
  for (std::size_t i = 0; i < a.size() && sum < bound; ++i) {
    row = following(row, shift.reversed, b.rows());
    const lie::Point<N> to = placed(row);
    sum += motion_cost(a[i], lie::Motion<N>::between(from, to), frame);
    from = to;
  }
  return sum;
}

}  // namespace

std::vector<Shift> all_shifts(const Matrix& a, const Matrix& b, bool closed,
                              const AlignmentOptions& options) {
  const Matrix centred_a = centred(a), centred_b = centred(b);
  std::vector<Shift> shifts;
  for (int reversed = 0; reversed <= int{options.reverse}; ++reversed) {
    for (Index step = 0; step < (closed ? a.rows() : 1); ++step) {
      const Index start = !closed && reversed ? a.rows() - 1 : step;
      const Matrix covariance = lie::with_dimension(a.cols(), [&](auto n) {
        return covariance_at<decltype(n)::value>(centred_a, centred_b, start, reversed == 1);
      });
      for (int mirrored = 0; mirrored <= int{options.mirror}; ++mirrored) {
        Matrix scratch = covariance, rotation(a.cols(), a.cols());
        const double gain = fit_rotation(scratch.data(), static_cast<int>(a.cols()), mirrored == 1,
                                         options.rotate, rotation.data());
        shifts.push_back({start, reversed == 1, mirrored == 1, std::move(rotation), gain});
      }
    }
  }
  std::stable_sort(shifts.begin(), shifts.end(),
                   [](const Shift& x, const Shift& y) { return x.gain > y.gain; });
  return shifts;
}

Shift nearest_shift(const Matrix& a, const Matrix& b, bool closed, Frame frame,
                    const AlignmentOptions& options) {
  const std::vector<Shift> shifts = all_shifts(a, b, closed, options);
  const Matrix centred_b = centred(b);
  return lie::with_dimension(a.cols(), [&](auto n) {
    const auto motions = motions_of<decltype(n)::value>(a, closed);
    const Shift* nearest = &shifts.front();
    double least = std::numeric_limits<double>::infinity();
    for (const Shift& shift : shifts) {
      const double cost = shift_cost(motions, centred_b, shift, frame, least);
      if (cost < least) least = cost, nearest = &shift;
    }
    return *nearest;
  });
}

Matrix shifted(const Matrix& points, const Shift& shift, Index density) {
  Matrix ordered(points.rows(), points.cols());
  Index row = shift.start * density;
  for (Index i = 0; i < points.rows(); ++i, row = following(row, shift.reversed, points.rows())) {
    ordered.row(i) = points.row(row);
  }
  return ordered.lazyProduct(shift.rotation.transpose());
}

CyclicAlignment align(const Representation& a, const Representation& b,
                      const AlignmentOptions& options) {
  a.check_comparable(b);
  if (a.closed() && a.size() > kMostPoints) {
    throw std::invalid_argument("closed curves of over 5000 points must be resampled to align");
  }
  const Matrix points = b.points();
  const Shift shift = nearest_shift(stand(a.points(), 1, a.frame()), stand(points, 1, a.frame()),
                                    a.closed(), a.frame(), options);
  const Representation aligned =
      represent(stand(shifted(points, shift), 1, a.frame()), a.closed(), a.frame());
  return {aligned,        a.distance(aligned), shift.start,
          shift.reversed, shift.mirrored,      shift.rotation};
}

}  // namespace flexform::curves
