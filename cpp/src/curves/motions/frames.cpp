#include "curves/motions/frames.hpp"

#include "curves/prepare/polyline.hpp"

namespace flexform::curves {

Vector frame_anchor(Frame frame, Index dimension) {
  Vector anchor = Vector::Zero(dimension);
  // At a radius of sqrt 2, eq. 18 weighs a step around the origin like a step away from it.
  if (frame != Frame::centroid) anchor[0] = frame == Frame::distant ? std::sqrt(2.0) : 1;
  return anchor;
}

Matrix centred(MatrixView points) {
  // Measuring from the first point keeps the precision of coordinates with a large offset.
  Matrix result(points.rows(), points.cols());
  for (Index c = 0; c < points.cols(); ++c) {
    result.col(c) = points.col(c).array() - points(0, c);
    result.col(c).array() -= result.col(c).mean();
  }
  return result;
}

double frame_size(MatrixView points, bool closed, Frame frame) {
  return frame == Frame::distant ? polygon_length(points, closed) : centred(points).norm();
}

Matrix in_frame(MatrixView points, double size, Frame frame) {
  Matrix result = centred(points) * (frame_unit(frame) / size);
  Vector shift = frame_anchor(frame, points.cols());
  if (frame == Frame::authors) shift -= result.row(0).transpose();
  result.rowwise() += shift.transpose();
  return result;
}

}  // namespace flexform::curves
