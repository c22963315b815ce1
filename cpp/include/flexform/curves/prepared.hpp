// A curve resampled once, ready to be compared many times.
#pragma once

#include <cstdint>
#include <memory>

#include "flexform/curves/options.hpp"
#include "flexform/matrix.hpp"

namespace flexform::curves {

// Where canonical samples lie on the input: point = centre + length * sample * axes, as rows.
struct Placement {
  Vector centre;
  double length = 1;      // of the sampled polygon, in the input's units
  Matrix axes;            // orthogonal; a reflection only if Options::mirror allows one
  double start = 0;       // the first sample, as a fraction of the input's arc length
  bool reversed = false;  // the samples run against the input's direction
  // How far along the input each sample lies from `start`, in the same units. Empty if evenly.
  Vector offsets = {};
};

// Points of a curve that correspond, row by row, to those of any other curve that has some.
struct Landmarks {
  Vector at;      // fractional sample numbers
  Matrix points;  // as they were given, in the samples' frame
};

// For each sample, a few measures of what is too fine for the samples to show.
using Texture =
    Eigen::Matrix<std::int8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

struct SearchData;

// Immutable, so cheap to copy and safe to share between threads.
class PreparedCurve {
 public:
  // Everything that a prepared curve is made from; storing it and loading it loses nothing.
  struct State {
    // z rows, centred, of unit length, and in a pose, start and direction that depend only on the
    // shape. A closed curve does not repeat its first sample.
    Matrix samples;
    Texture texture;  // Method::lattice only
    // Method::paper only: the curve's point halfway along each segment, in the samples' frame.
    Matrix midpoints;
    Placement placement;
    Landmarks landmarks = {};
  };

  // Resamples `points`, one a row, in two or more dimensions. Throws std::invalid_argument for
  // values that are not finite, too few distinct points, or an array that looks transposed.
  PreparedCurve(MatrixView points, const Options& options);

  // The same, with landmarks, one a row. Each is taken to the nearest point of the curve. Throws
  // std::invalid_argument for one that is far from it, and for two at one place.
  PreparedCurve(MatrixView points, MatrixView landmarks, const Options& options);

  // Restores a curve. Throws std::invalid_argument if `state` does not fit `options`.
  PreparedCurve(State state, const Options& options);

  // There is no move, which would leave an empty curve behind.
  PreparedCurve(const PreparedCurve&) = default;
  PreparedCurve& operator=(const PreparedCurve&) = default;

  // Takes z points as the samples, in their order and with no resampling, as a mean needs.
  static PreparedCurve from_samples(MatrixView points, Texture texture, const Options& options,
                                    const Vector& landmarks_at = {});

  const State& state() const;
  const Matrix& samples() const { return state().samples; }
  const Placement& placement() const { return state().placement; }
  const Landmarks& landmarks() const { return state().landmarks; }
  Index dimension() const { return samples().cols(); }

  // The samples in the input's pose and units.
  Matrix points() const { return place(samples()); }
  // Moves any points from the samples' frame to the input's.
  Matrix place(MatrixView canonical) const;

  // The settings that it was prepared with.
  const Options& options() const;
  // Whether a metric with these options would have prepared the curve in the same way.
  bool suits(const Options& options) const;

  // What the lattice search derives from the state; its layout is private to the library.
  const SearchData& search_data() const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace flexform::curves
