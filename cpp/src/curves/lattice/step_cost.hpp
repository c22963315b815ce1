// What a step through the lattice costs: the gap between two chords, or between square-root
// velocities. The search is the same for both.
#pragma once

#include <vector>

#include "curves/lattice/pair.hpp"
#include "curves/prepare/columns.hpp"

namespace flexform::curves {

// Rows of floats in a Band's layout: see kernels.hpp.
struct ChordRows {
  const float* segments;  // [c stride + node], as kernels::Chords reads them
  float* chords;
  int count, dimension, stride;
  double scale;
};

class StepCost {
 public:
  virtual ~StepCost() = default;

  // The vectors that are compared, from segments in units of the mean one.
  virtual Vectors compared(const Vectors& segments) const = 0;
  // A step whose longer side spans `span` segments costs weight |x - y|^2, where x and y are sums
  // of compared vectors, each times span_scale of its own span.
  virtual float weight(int span) const = 0;
  virtual float span_scale(int span) const = 0;
  // Coordinates that x and y have beyond those of space.
  virtual int extra_coordinates() const { return 0; }
  virtual void write_extra_coordinates(const ChordRows&) const {}

  // Writes pairs of vectors, one of a and one of b, in double precision, and returns their end.
  // The path's cost is the sum of their squared gaps. There are at most two pairs a segment.
  virtual double* list_vectors(const Pair& pair, const std::vector<Node>& path,
                               double* out) const = 0;

  // The factor on the compared vectors of a curve of this length.
  virtual double unit(double length) const = 0;
  // The distance between curves of unit length whose vectors are this far apart.
  virtual double distance(double gap) const { return gap; }
};

const StepCost& chord_cost();
const StepCost& srv_cost();

}  // namespace flexform::curves
