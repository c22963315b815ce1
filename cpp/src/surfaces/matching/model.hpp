// The inside of a MatchModel.
#pragma once

#include <optional>
#include <vector>

#include "flexform/surfaces/match.hpp"
#include "surfaces/codes/coder.hpp"
#include "surfaces/dense.hpp"

namespace flexform::surfaces {

constexpr int kMatchModes = 60;                // with the constant
constexpr int kCoarseSamples = 300;            // for trying many starts
constexpr int kFineSamples = kMaxCodeSamples;  // for refining the best
constexpr int kTurningModes = 8;

// The first of the farthest-point samples.
struct Samples {
  FloatMatrix modes;           // (samples, modes)
  FloatMatrix weighted_modes;  // each row times the area that its sample stands for
  Matrix gram;                 // weighted_modes' x modes

  Index size() const { return modes.rows(); }
};

struct MatchModel::Data {
  Data(const Surface& surface, int smoothing);
  Data(const Data&) = delete;

  // The surface as given.
  Points vertices;
  std::vector<int> point_of;   // for each vertex: its point, or the nearest
  std::vector<int> vertex_of;  // for each point: its vertex, or the nearest

  // Its main pieces: refined, smoothed and joined by bridges.
  Points points;
  Graph graph;
  std::optional<Coder> coder;
  Vector eigenvalues;
  FloatMatrix modes;

  std::vector<int> samples;
  std::vector<int> cell_of;    // for each point: the place of its nearest sample
  std::vector<int> coarse_of;  // for each fine sample: the nearest coarse one
  Samples coarse, fine;
  Graph sample_graph;     // joins fine samples whose cells touch
  FloatMatrix geodesics;  // (fine samples, coarse samples), as shares of their mean
  // For each coarse sample, df ^ dg for each pair of the first modes, over the area around it. It
  // changes sign when the surface is turned over, which tells front from back and left from right.
  FloatMatrix turnings;
};

}  // namespace flexform::surfaces
