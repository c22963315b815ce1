// Distances and correspondences between curves.
#pragma once

#include <vector>

#include "flexform/curves/options.hpp"
#include "flexform/curves/prepared.hpp"
#include "flexform/execution.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

struct Match {
  double distance = 0;
  double geodesic_length = 0;  // eq. 20 along `path`, without local detail
  // z corresponding points of each curve, both in the pose and units of the first. Except under
  // Method::paper, they have slid from `path` to where they change smoothly with the curves.
  Matrix a, b;
  // Where they lie on the inputs, as fractions of arc length from each input's first point.
  Vector a_position, b_position;
  // Turns the second input to face the first: b_points * rotation^T. It reflects if mirrored.
  Matrix rotation;
  bool mirrored = false;
  bool reversed = false;  // the inputs run in opposite directions
  // The nodes of the matching that the distance measures, as fractional sample numbers on each
  // curve.
  Matrix path;

  // Polygons that correspond vertex by vertex, each over its own input. Landmarks are vertices.
  Matrix over_a, over_b;
  double scale = 1;  // the second input's length over the first's

  // Points on the first input, one a row, carried to the second. Each goes where its nearest point
  // of the curve goes, and keeps its offset from that point. Landmarks go exactly to landmarks.
  Matrix transfer(MatrixView points) const;
};

// A value. All its methods may be called from several threads at once.
class Metric {
 public:
  explicit Metric(const Options& options);

  const Options& options() const { return options_; }
  // False when only the second curve is sampled optimally.
  bool symmetric() const;

  PreparedCurve prepare(MatrixView points) const { return {points, options_}; }
  PreparedCurve prepare(MatrixView points, MatrixView landmarks) const {
    return {points, landmarks, options_};
  }
  // Throws ShapeError for the first curve that is unusable.
  std::vector<PreparedCurve> prepare(const std::vector<MatrixView>& curves,
                                     const Execution& execution = {}) const;
  // The same with each curve's landmarks, which may have no rows.
  std::vector<PreparedCurve> prepare(const std::vector<MatrixView>& curves,
                                     const std::vector<Matrix>& landmarks,
                                     const Execution& execution) const;
  // The same for matrices of any kind. A copy of a view would not keep converted points alive.
  template <class Points>
  std::vector<PreparedCurve> prepare(const std::vector<Points>& curves,
                                     const Execution& execution = {}) const {
    std::vector<MatrixView> views;
    views.reserve(curves.size());
    for (const Points& points : curves) views.emplace_back(points);
    return prepare(views, execution);
  }

  // Throws ShapeError for the first curve that another kind of metric prepared, or that does not
  // have `dimension` coordinates, or whose landmarks cannot be matched with those of an earlier
  // one.
  void check(const std::vector<PreparedCurve>& curves, Index dimension) const;

  // One pair runs on one thread. The execution can cancel the slowest settings of Method::paper.
  double distance(const PreparedCurve& a, const PreparedCurve& b,
                  const Execution& execution = {}) const;
  Match match(const PreparedCurve& a, const PreparedCurve& b,
              const Execution& execution = {}) const;

  // Entry (i, j) is distance(curves[i], curves[j]), or distance(rows[i], columns[j]), exactly.
  Matrix pairwise(const std::vector<PreparedCurve>& curves, const Execution& execution = {}) const;
  Matrix pairwise(const std::vector<PreparedCurve>& rows, const std::vector<PreparedCurve>& columns,
                  const Execution& execution = {}) const;

 private:
  Options options_;
};

// The vector instructions in use: "avx512", "avx2", "baseline" or "scalar". The environment
// variable FLEXFORM_SIMD, read once, forces one. All give the same numbers.
const char* vector_path();

}  // namespace flexform::curves
