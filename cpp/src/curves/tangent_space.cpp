#include "curves/tangent_space.hpp"

#include <cmath>
#include <vector>

#include "curves/frames.hpp"

namespace flexform::curves {
namespace {

// The tangent space of SE(n)^z. A vector holds the spin and then the shift of each motion.
template <int N>
class MotionSpace final : public TangentSpace {
 public:
  MotionSpace(const Matrix& base, double length, const Options& options)
      : closed_(options.closed),
        normalise_(options.method == Method::paper && !options.keep_size),
        frame_(options.method == Method::paper ? Frame::authors : Frame::distant),
        n_(base.cols()),
        spins_(lie::spin_size(n_)),
        size_(frame_size(base, closed_, frame_)),
        scale_(frame_unit(frame_) / size_),
        start_(point_at<N>(stand(base, size_, frame_), 0)),
        base_(motions(base)) {
    shift_weight_ = (options.keep_size ? length * size_ : 1) / frame_unit(frame_);
    spin_weight_ = shift_weight_;
    if (frame_ == Frame::distant) {
      // The default metric is sqrt(z) times eq. 20, which makes it independent of z.
      shift_weight_ *= std::sqrt(static_cast<double>(options.samples));
      spin_weight_ = std::sqrt(2.0) * shift_weight_;
    }
  }

  Index size() const override { return static_cast<Index>(base_.size()) * (spins_ + n_); }

  double fit(const Matrix& points) const override {
    const double size = normalise_ ? frame_size(points, closed_, frame_) : 0;
    return size > 0 ? size_ / size : 1;
  }

  Vector log(const Matrix& points) const override {
    const Motions<N> other = motions(points);
    Vector vector(size());
    double* entry = vector.data();
    for (std::size_t i = 0; i < base_.size(); ++i, entry += spins_ + n_) {
      const lie::Velocity<N> velocity = base_[i].velocity_to(other[i]);
      Eigen::Map<lie::Spin<N>>(entry, spins_) = spin_weight_ * velocity.spin;
      Eigen::Map<lie::Point<N>>(entry + spins_, n_) = shift_weight_ * velocity.shift;
    }
    return vector;
  }

  Matrix exp(VectorView vector) const override {
    Motions<N> moved = base_;
    const double* entry = vector.data();
    for (std::size_t i = 0; i < base_.size(); ++i, entry += spins_ + n_) {
      moved[i] =
          base_[i].moved({Eigen::Map<const lie::Spin<N>>(entry, spins_) / spin_weight_,
                          Eigen::Map<const lie::Point<N>>(entry + spins_, n_) / shift_weight_});
    }
    return polygon(moved);
  }

  // Section 4.1: the left deformation of eq. 6, applied to the base.
  Matrix transfer(const Matrix& source, const Matrix& deformed) const override {
    const Motions<N> from = motions(source);
    Motions<N> result = motions(deformed);
    for (std::size_t i = 0; i < base_.size(); ++i) {
      result[i] = result[i] * from[i].inverse() * base_[i];
    }
    return polygon(result);
  }

 private:
  // Every curve starts where the base does, so that its motions alone determine it.
  Motions<N> motions(const Matrix& points) const {
    Matrix placed(points.rows(), n_);
    for (Index i = 0; i < points.rows(); ++i) {
      Eigen::Map<lie::Point<N>>(&placed(i, 0), n_) =
          start_ + scale_ * (point_at<N>(points, i) - point_at<N>(points, 0));
    }
    return motions_of<N>(placed, closed_);
  }

  Matrix polygon(const Motions<N>& motions) const {
    return polygon_of(trace<N>(motions, start_), closed_) / scale_;
  }

  bool closed_, normalise_;
  Frame frame_;
  Index n_, spins_;
  double size_, scale_;
  lie::Point<N> start_;
  Motions<N> base_;
  double spin_weight_, shift_weight_;
};

}  // namespace

std::unique_ptr<TangentSpace> make_tangent_space(const Matrix& base, double length,
                                                 const Options& options) {
  if (options.method == Method::srv) return make_srv_space(base, length, options);
  return lie::with_dimension(base.cols(), [&](auto n) -> std::unique_ptr<TangentSpace> {
    return std::make_unique<MotionSpace<decltype(n)::value>>(base, length, options);
  });
}

Matrix polygon_of(Matrix path, bool closed) {
  const Index edges = path.rows() - 1;
  if (!closed) return centred(path);
  std::vector<double> arc(edges + 1, 0);
  for (Index i = 0; i < edges; ++i) arc[i + 1] = arc[i] + (path.row(i + 1) - path.row(i)).norm();
  for (Index i = 1; i < edges && arc.back() > 0; ++i) {
    path.row(i) -= arc[i] / arc.back() * (path.row(edges) - path.row(0));
  }
  return centred(path.topRows(edges));
}

}  // namespace flexform::curves
