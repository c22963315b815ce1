#include "curves/motions/uniform_search.hpp"

#include <algorithm>
#include <limits>

#include "core/job.hpp"
#include "curves/freedom.hpp"
#include "curves/motions/frames.hpp"
#include "curves/pose.hpp"

namespace flexform::curves {
namespace {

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

// A lower bound on eq. 20 squared, within a few percent of it and several times quicker. The angle
// between two rotations is at least the gap between their images of one unit vector; the direction
// of b's point serves, as b's own rotation takes it to the direction of the next.
class CostFloor {
 public:
  template <int N>
  CostFloor(const Motions<N>& a, const Matrix& centred_b, Frame frame)
      : count_(static_cast<Index>(a.size())),
        n_(centred_b.cols()),
        frame_(frame),
        anchor_(frame_anchor(frame, n_)),
        rotations_(count_, n_ * n_),
        translations_(count_, n_),
        forward_(centred_b.replicate(2, 1)),
        backward_(forward_.colwise().reverse()),
        directions_(count_ + 1, n_) {
    for (Index i = 0; i < count_; ++i) {
      const lie::Square<N> rotation = a[i].rotation.matrix();
      for (Index k = 0; k < n_ * n_; ++k) rotations_(i, k) = rotation.data()[k];
      translations_.row(i) = a[i].translation.transpose();
    }
  }

  // NaN if a point lies on the origin.
  double operator()(const Shift& shift) {
    place(shift);
    const double weight = frame_ == Frame::authors ? 1 : 2;
    double sum = 0;
    for (Index r = 0; r < n_; ++r) {
      const auto turned = [&](Index c) {
        return rotations_.col(r * n_ + c) * directions_.col(c).head(count_);
      };
      const auto next = directions_.col(r).tail(count_);
      gap_ = next - turned(0) - turned(1);
      for (Index c = 2; c < n_; ++c) gap_ -= turned(c);
      const auto moved = (radii_.tail(count_) - radii_.head(count_)) * next - translations_.col(r);
      sum += (weight * gap_.square() + moved.square()).sum();
    }
    return sum;
  }

 private:
  // b's points in the shift's order and pose, as directions and distances from the origin.
  void place(const Shift& shift) {
    const Index first = shift.reversed ? forward_.rows() / 2 - 1 - shift.start : shift.start;
    const auto points = (shift.reversed ? backward_ : forward_).middleRows(first, count_ + 1);
    for (Index r = 0; r < n_; ++r) {
      auto placed = directions_.col(r);
      double offset = anchor_[r];
      for (Index c = 0; c < n_ && frame_ == Frame::authors; ++c) {
        offset -= shift.rotation(r, c) * points(0, c);
      }
      placed = offset + shift.rotation(r, 0) * points.col(0) + shift.rotation(r, 1) * points.col(1);
      for (Index c = 2; c < n_; ++c) placed += shift.rotation(r, c) * points.col(c);
    }
    radii_ = directions_.col(0).square() + directions_.col(1).square();
    for (Index c = 2; c < n_; ++c) radii_ += directions_.col(c).square();
    radii_ = radii_.sqrt();
    scales_ = radii_.inverse();
    for (Index c = 0; c < n_; ++c) directions_.col(c) *= scales_;
  }

  Index count_, n_;
  Frame frame_;
  Vector anchor_;
  // A column for each coordinate, so that the loops vectorise. b is listed twice, to wrap around.
  Eigen::ArrayXXd rotations_, translations_, forward_, backward_, directions_;
  Eigen::ArrayXd radii_, scales_, gap_;
};

}  // namespace

std::vector<Shift> all_shifts(const Matrix& a, const Matrix& b, bool closed,
                              const AlignmentOptions& options) {
  const Matrix centred_a = centred(a), centred_b = centred(b);
  std::vector<Shift> shifts;
  for (int reversed = 0; reversed <= int{may_reverse(options, closed)}; ++reversed) {
    for (Index step = 0; step < (closed && !options.same_start ? a.rows() : 1); ++step) {
      const Index start = !closed && reversed ? a.rows() - 1 : step;
      const Matrix covariance = with_dimension(a.cols(), [&](auto n) {
        return covariance_at<n>(centred_a, centred_b, start, reversed == 1);
      });
      for (int mirrored = 0; mirrored <= int{options.mirror}; ++mirrored) {
        Matrix scratch = covariance, rotation(a.cols(), a.cols());
        const double gain = best_pose(scratch, {mirrored == 1, largest_turn(options)}, rotation);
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
  return with_dimension(a.cols(), [&](auto n) {
    constexpr int N = decltype(n)::value;
    const Motions<N> motions = motions_of<N>(a, closed);
    CostFloor floor(motions, centred(b), frame);
    const Shift* nearest = &shifts.front();
    double least = std::numeric_limits<double>::infinity();
    for (const Shift& shift : shifts) {
      checkpoint();
      if (floor(shift) >= least * least) continue;
      const Matrix placed = in_frame(shifted(b, shift), frame_unit(frame), frame);
      const double distance = motions_distance(motions, motions_of<N>(placed, closed), frame);
      if (distance < least) {
        least = distance;
        nearest = &shift;
      }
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

}  // namespace flexform::curves
