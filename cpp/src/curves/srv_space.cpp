// Square-root velocities lie on the unit sphere or, when size counts, in a flat space.
#include <cmath>

#include "curves/polyline.hpp"
#include "curves/tangent_space.hpp"

namespace flexform::curves {
namespace {

class SrvSpace final : public TangentSpace {
 public:
  SrvSpace(const Matrix& base, double length, const Options& options)
      : closed_(options.closed),
        flat_(options.keep_size),
        n_(base.cols()),
        weight_(flat_ ? std::sqrt(length) : 1),
        base_(velocities(base)) {}

  Index size() const override { return base_.size(); }

  double fit(const Matrix& points) const override {
    const double length = flat_ ? 0 : polygon_length(points, closed_);
    return length > 0 ? 1 / length : 1;
  }

  Vector log(const Matrix& points) const override { return log(base_, velocities(points)); }

  Matrix exp(VectorView vector) const override {
    if (flat_) return polygon(base_ + vector / weight_);
    const Vector tangent = vector - vector.dot(base_) * base_;
    const double angle = tangent.norm();
    return polygon(std::cos(angle) * base_ + (angle > 0 ? std::sin(angle) / angle : 1) * tangent);
  }

  // Parallel transport along the great circle from the source to the base.
  Matrix transfer(const Matrix& source, const Matrix& deformed) const override {
    const Vector from = velocities(source), vector = log(from, velocities(deformed));
    const Vector between = from + base_;
    if (flat_ || between.norm() < 1e-9) return exp(vector);
    return exp(vector - 2 * vector.dot(base_) / between.squaredNorm() * between);
  }

 private:
  Vector log(const Vector& from, const Vector& to) const {
    if (flat_) return weight_ * (to - from);
    const double cosine = from.dot(to);
    const Vector across = to - cosine * from;
    const double sine = across.norm();
    return across * (sine > 0 ? std::atan2(sine, cosine) / sine : 1);
  }

  // Each chord over the root of its length, so that the squares sum to the curve's length.
  Vector velocities(const Matrix& points) const {
    const Index count = points.rows(), edges = count - !closed_;
    Vector result(edges * n_);
    for (Index i = 0; i < edges; ++i) {
      auto chord = result.segment(i * n_, n_);
      chord = (points.row((i + 1) % count) - points.row(i)).transpose();
      if (const double length = chord.norm(); length > 0) chord /= std::sqrt(length);
    }
    return result;
  }

  Matrix polygon(const Vector& velocities) const {
    Matrix path = Matrix::Zero(velocities.size() / n_ + 1, n_);
    for (Index i = 1; i < path.rows(); ++i) {
      const auto velocity = velocities.segment((i - 1) * n_, n_);
      path.row(i) = path.row(i - 1) + velocity.norm() * velocity.transpose();
    }
    return polygon_of(std::move(path), closed_);
  }

  bool closed_, flat_;
  Index n_;
  double weight_;
  Vector base_;
};

}  // namespace

std::unique_ptr<TangentSpace> make_srv_space(const Matrix& base, double length,
                                             const Options& options) {
  return std::make_unique<SrvSpace>(base, length, options);
}

}  // namespace flexform::curves
