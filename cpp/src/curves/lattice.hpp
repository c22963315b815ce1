// One pass of the default matching: the cheapest path through a band of the lattice whose nodes
// pair the samples of two curves (eq. 28 with both samplers free).
#pragma once

#include <cstdint>
#include <vector>

#include "flexform/curves/prepared.hpp"
#include "kernels/kernels.hpp"

namespace flexform::curves {

// Two curves, and the factors that bring them to a common length.
struct Pair {
  const PreparedCurve *a, *b;
  double a_scale, b_scale;
  double detail_weight;
};

// How b is laid against a.
struct Alignment {
  bool reversed = false, mirrored = false;
  int a_start = 0, b_start = 0;  // the nodes that meet; b's are counted in the direction matched
  double* rotation = nullptr;    // n x n, row-major, applied to b; a reflection if mirrored
  double cost = 0;
};

struct Node {
  int i, j;          // counted from the starts
  float difference;  // in local detail
};

// The lattice at one resolution, with its scratch space.
class Lattice {
 public:
  Lattice(const Options& options, int dimension, bool coarse);

  int segments() const { return segments_; }

  // Finds the best path, refits the rotation to it and records its cost. A loose path may start and
  // end anywhere in the band; a tied one runs from the starts through every segment.
  void run(const Pair& pair, Alignment& alignment, bool loose);

  // The last run's nodes, from its end back to its start.
  const std::vector<Node>& path() const { return path_; }

  // Moves the starts to the middle of the last run's path, where a loose one is most reliable.
  void restart_from_middle(Alignment& alignment) const;

 private:
  void lay_out_chords(const PreparedCurve& curve, int first, int count, bool reversed,
                      const double* rotation, double scale, float sign, float* chords);
  void lay_out_detail(const PreparedCurve& curve, int first, int count, bool reversed,
                      bool mirrored, std::uint64_t* words) const;
  template <int Dimension>
  void trace(int lane, double* covariance);

  Options options_;
  int dimension_, segments_;
  bool coarse_;
  const kernels::Kernels& kernels_;
  kernels::Band band_;
  std::vector<int> nearest_sample_;
  std::vector<float> floats_;
  float *run_of_segments_, *a_chords_, *b_chords_;
  std::vector<std::uint64_t> a_detail_, b_detail_;
  std::vector<double> matrices_;
  std::vector<Node> path_;
};

inline int wrap(int i, int count) {
  while (i < 0) i += count;
  while (i >= count) i -= count;
  return i;
}

}  // namespace flexform::curves
