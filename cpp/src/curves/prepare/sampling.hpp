// From the input's points to a prepared curve's state.
#pragma once

#include "curves/prepare/canonical.hpp"
#include "flexform/curves/prepared.hpp"

namespace flexform::curves {

// A curve is first read densely, to smooth it and to measure its texture.
Index dense_count(const Options& options);

Index midpoint_count(const Options& options);

// Centres the samples and gives them unit length, without moving them on the input.
void normalise(PreparedCurve::State& state, bool closed);

// All but texture and landmarks, from dense_count points of `curve`.
PreparedCurve::State thin_out(const Polyline& curve, const CanonicalSamples& dense,
                              const Options& options);

PreparedCurve::State sample_curve(MatrixView points, MatrixView landmarks, const Options& options);

}  // namespace flexform::curves
