// The inside of a MatchModel.
#pragma once

#include <optional>
#include <vector>

#include "flexform/surfaces/match.hpp"
#include "surfaces/coder.hpp"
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
  Data(const Surface& surface, int smoothing, const Job& job);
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

// Winds all triangles the same way round, with their normals outwards.
void orient(Mesh& mesh, bool cloud, const Job& job);

struct PointMap {
  std::vector<int> images;  // for the fine samples of a
  FloatMatrix transfer;     // the functional map: b.modes[image] is near a.modes x transfer
  bool mirrored = false;
  double distortion = 0;
  // If the surfaces are congruent: what takes the points of a onto those of b.
  std::optional<Eigen::Matrix3d> rotation;
};

// Ways to pair the first samples of a, its extremities, with coarse samples of b, so that their
// geodesic distances agree. Best first, and no two alike.
std::vector<std::vector<int>> landmark_pairings(const FloatView& geodesics_a,
                                                const FloatView& geodesics_b);

// The least-squares C in target_modes[images] = samples.modes x C, on the first `count` modes.
FloatMatrix fit_transfer(const Samples& samples, const FloatMatrix& target_modes,
                         const std::vector<int>& images, Index count);

// Modes of b as functions that compare with those of a.
FloatMatrix pulled_back(const FloatView& modes, const FloatMatrix& transfer);

// Walks along the graph from `point` to one whose row is locally nearest to the query.
int descend(const Graph& graph, const FloatMatrix& rows, const float* query, int point);

// A few different maps, best first, whose images are places among the fine samples of b.
std::vector<PointMap> zoom_out(const MatchModel::Data& a, const MatchModel::Data& b,
                               const Job& job);

// The best map, whose images are points of b.
PointMap match_samples(const MatchModel::Data& a, const MatchModel::Data& b, const Job& job);

}  // namespace flexform::surfaces
