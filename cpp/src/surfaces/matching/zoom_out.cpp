#include "surfaces/matching/zoom_out.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"
#include "surfaces/matching/extremities.hpp"
#include "surfaces/matching/functional_map.hpp"

namespace flexform::surfaces {
namespace {

using Data = MatchModel::Data;

constexpr int kCoarseModes = 21, kCoarseStep = 3, kFineStep = 6;
// Beside the modes, which have a root mean square of 1.
constexpr float kTurningWeight = 3, kLandmarkWeight = 3;
constexpr std::size_t kFinalists = 4;
// Maps are alike if their images are this share of the mean geodesic distance apart, on average.
constexpr double kAlike = 0.1;
// Most bodies are nearly their own mirror images, so a mirrored map must be clearly better.
constexpr double kMirrorHandicap = 2.5;

// Along a limb all modes vary in one direction, and the turning is small and unsure. So the rows
// are brought only softly to unit length.
FloatMatrix turning_features(FloatMatrix turnings) {
  const Eigen::VectorXf norms = turnings.rowwise().norm();
  const float typical = norms.mean() * 0.5f + 1e-20f;
  return (kTurningWeight / (norms.array() + typical)).matrix().asDiagonal() * turnings;
}

// How a linear map of the modes acts on their pairs.
FloatMatrix map_of_pairs(const FloatMatrix& functional) {
  const auto c = functional.block<kTurningModes, kTurningModes>(1, 1);
  constexpr int kPairs = kTurningModes * (kTurningModes - 1) / 2;
  FloatMatrix result(kPairs, kPairs);
  float* entry = result.data();
  for (int i = 0; i < kTurningModes; ++i) {
    for (int j = 0; j < i; ++j) {
      for (int k = 0; k < kTurningModes; ++k) {
        for (int l = 0; l < k; ++l) *entry++ = c(i, k) * c(j, l) - c(i, l) * c(j, k);
      }
    }
  }
  return result;
}

FloatMatrix side_by_side(const FloatView& left, const FloatView& right) {
  FloatMatrix both(left.rows(), left.cols() + right.cols());
  both << left, right;
  return both;
}

struct Candidate : PointMap {
  std::vector<int> landmarks;
  // How far the modes are from agreeing. It tells front from back, which geodesics hardly do.
  double residual = 1;

  double score() const {
    return distortion * residual * residual * (mirrored ? kMirrorHandicap : 1);
  }
};

double distortion_of(const Data& a, const Data& b, const std::vector<int>& images) {
  const Index count = a.coarse.size();
  double sum = 0;
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < i; ++j) {
      sum += std::abs(a.geodesics(i, j) - b.geodesics(images[i], b.coarse_of[images[j]]));
    }
  }
  return 2 * sum / (count * (count - 1));
}

// Distances to the landmarks hold each limb in place while the modes are too few to do so.
struct Anchors {
  Anchors(const Data& from, Index rows_a, const Data& to, Index rows_b,
          const std::vector<int>& landmarks)
      : a(kLandmarkWeight * from.geodesics.topLeftCorner(rows_a, landmarks.size())),
        b(kLandmarkWeight * to.geodesics(Eigen::seqN(0, rows_b), landmarks)) {}

  FloatMatrix a, b;
};

void refine_coarsely(const Data& a, const Data& b, Candidate& map) {
  const Anchors anchors(a, a.coarse.size(), b, b.coarse.size(), map.landmarks);
  const FloatMatrix turnings_a = turning_features(a.turnings) * (map.mirrored ? -1.0f : 1.0f);
  FloatMatrix turnings_b;
  map.images = nearest_rows(anchors.b, anchors.a);
  for (int count = kTurningModes + 1; count <= kCoarseModes; count += kCoarseStep) {
    map.functional = fit_functional_map(a.coarse, b.coarse.modes, map.images, count);
    turnings_b = turning_features(pulled_back(b.turnings, map_of_pairs(map.functional)));
    map.images = nearest_rows(
        side_by_side(pulled_back(b.coarse.modes, map.functional),
                     side_by_side(turnings_b, anchors.b)),
        side_by_side(a.coarse.modes.leftCols(count), side_by_side(turnings_a, anchors.a)));
  }
  // Landmarks of the other handedness can overrule what was asked for.
  if (turnings_a.cwiseProduct(turnings_b(map.images, Eigen::all)).sum() < 0) {
    map.mirrored = !map.mirrored;
  }
  map.distortion = distortion_of(a, b, map.images);
}

void refine_finely(const Data& a, const Data& b, Candidate& map) {
  const Anchors anchors(a, a.fine.size(), b, b.fine.size(), map.landmarks);
  for (Index count = map.functional.rows(), round = 0; count < kMatchModes; ++round) {
    const FloatMatrix rows = side_by_side(pulled_back(b.fine.modes, map.functional), anchors.b);
    const FloatMatrix queries = side_by_side(a.fine.modes.leftCols(count), anchors.a);
    // Images move little from round to round, so most rounds look only around them.
    if (round % 3 == 0) {
      map.images = nearest_rows(rows, queries);
    } else {
      for (Index i = 0; i < queries.rows(); ++i) {
        map.images[i] = descend(b.sample_graph, rows, &queries(i, 0), map.images[i]);
      }
    }
    count = std::min<Index>(kMatchModes, count + kFineStep);
    map.functional = fit_functional_map(a.fine, b.fine.modes, map.images, count);
  }
  map.distortion = distortion_of(a, b, map.images);
  const FloatMatrix pulled = pulled_back(b.fine.modes, map.functional);
  map.residual = (pulled(map.images, Eigen::all) - a.fine.modes).rowwise().norm().mean();
}

void sort_by_score(std::vector<Candidate>& maps) {
  std::stable_sort(maps.begin(), maps.end(),
                   [](const Candidate& x, const Candidate& y) { return x.score() < y.score(); });
}

}  // namespace

std::vector<PointMap> zoom_out(const Data& a, const Data& b) {
  const auto pairings = extremity_pairings(a.geodesics.topRows(a.coarse.size()),
                                           b.geodesics.topRows(b.coarse.size()));
  std::vector<Candidate> candidates(2 * pairings.size());
  parallel_for(candidates.size(), [&](std::size_t k, int) {
    candidates[k].landmarks = pairings[k / 2];
    candidates[k].mirrored = k % 2 == 1;
    refine_coarsely(a, b, candidates[k]);
  });
  sort_by_score(candidates);

  std::vector<Candidate> finalists;
  for (const Candidate& candidate : candidates) {
    const auto is_alike = [&](const Candidate& other) {
      double sum = 0;
      for (Index i = 0; i < a.coarse.size(); ++i) {
        sum += b.geodesics(candidate.images[i], other.images[i]);
      }
      return sum < kAlike * a.coarse.size();
    };
    if (std::none_of(finalists.begin(), finalists.end(), is_alike)) finalists.push_back(candidate);
    if (finalists.size() == kFinalists) break;
  }
  parallel_for(finalists.size(), [&](std::size_t k, int) { refine_finely(a, b, finalists[k]); });
  sort_by_score(finalists);
  return {finalists.begin(), finalists.end()};
}

}  // namespace flexform::surfaces
