#include "curves/statistics/chord_space.hpp"

#include <cmath>

#include "curves/prepare/polyline.hpp"

namespace flexform::curves {
namespace {

class ChordSpace final : public TangentSpace {
 public:
  ChordSpace(Velocity velocity, const Matrix& base, double length, const Options& options)
      : closed_(options.closed),
        srv_(velocity == Velocity::square_root),
        flat_(!srv_ || options.keep_size),
        n_(base.cols()),
        base_(velocities(base)) {
    const double size = options.keep_size ? length : 1;
    // The root of the number of chords makes the default metric independent of it.
    weight_ = srv_ ? std::sqrt(size) : size * std::sqrt(static_cast<double>(base_.size() / n_));
  }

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

  // On the sphere, parallel transport along the great circle from the source to the base.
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

  Vector velocities(const Matrix& points) const {
    const Index count = points.rows(), edges = count - !closed_;
    Vector result(edges * n_);
    for (Index i = 0; i < edges; ++i) {
      auto chord = result.segment(i * n_, n_);
      chord = (points.row((i + 1) % count) - points.row(i)).transpose();
      if (srv_ && chord.squaredNorm() > 0) chord /= std::sqrt(chord.norm());
    }
    return result;
  }

  Matrix polygon(const Vector& velocities) const {
    Matrix path = Matrix::Zero(velocities.size() / n_ + 1, n_);
    for (Index i = 1; i < path.rows(); ++i) {
      const auto velocity = velocities.segment((i - 1) * n_, n_);
      path.row(i) = path.row(i - 1) + (srv_ ? velocity.norm() : 1) * velocity.transpose();
    }
    return polygon_of(std::move(path), closed_);
  }

  bool closed_, srv_, flat_;
  Index n_;
  Vector base_;
  double weight_;
};

}  // namespace

std::unique_ptr<TangentSpace> make_chord_space(Velocity velocity, const Matrix& base, double length,
                                               const Options& options) {
  return std::make_unique<ChordSpace>(velocity, base, length, options);
}

}  // namespace flexform::curves
