#include "surfaces/matching/arap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "surfaces/aligned/rotations.hpp"

namespace flexform::surfaces {
namespace {

// Lengths are in spacings of the samples, and weights are beside an edge's stiffness of 1.
constexpr float kPinWeight = 10, kFacingWeight = 0.5f, kBendingEnergy = 0.3f;
// A node slides this far along the other surface for nothing, as its samples are about so far off.
constexpr float kFreeSlide = 0.6f;
// However many samples draw a node, it goes no farther than two would take it.
constexpr float kMostPartners = 2;
constexpr float kMomentum = 0.7f, kLongerTurn = 1.6f;
constexpr float kLeastScale = 0.8f, kGreatestScale = 1.25f;
// No edge counts for a greater change of scale than this.
constexpr float kGreatestStretch = 0.1f;
constexpr int kPoolingRounds = 4, kSettlingSteps = 4;

// Of the square root of the area: how much of the middle stays when a surface is regrown.
constexpr float kKeptDepth = 0.15f;
constexpr float kGrowthStep = 0.3f, kMostGrowthSteps = 100;
// While it grows, only samples of the target this near draw it.
constexpr float kGrowthReach = 1.5f;
constexpr float kWhole = std::numeric_limits<float>::infinity();

}  // namespace

// Where each node is drawn, and the way that it should face there.
struct Arap::Goals {
  std::vector<Vector3> positions, normals;
  float misfit = 0;  // the mean gap each way, plus the mean tilt of the normals
};

Vector3 carry(const SampleGraph& rest, const BentGraph& bent, int point, const Vector3& position) {
  Vector3 sum = Vector3::Zero();
  float total = 0;
  const auto add = [&](int node) {
    const Vector3 offset = position - rest.nodes[node].position;
    const float nearness = 1 / (0.25f + offset.squaredNorm() / (rest.spacing * rest.spacing));
    const float weight = nearness * nearness * nearness;
    sum += weight * (bent.positions[node] + bent.scale * (bent.rotations[node] * offset));
    total += weight;
  };
  add(rest.cell_of[point]);
  for (const Edge& edge : rest.graph.edges(rest.cell_of[point])) add(edge.to);
  return sum / total;
}

BentGraph upsample(const SampledSurface& surface, const BentGraph& coarse) {
  BentGraph fine{{}, {}, coarse.mirrored, coarse.scale};
  for (int node = 0; node < surface.fine.size(); ++node) {
    const int point = surface.samples[node];
    fine.positions.push_back(
        carry(surface.coarse, coarse, point, surface.fine.nodes[node].position));
    fine.rotations.push_back(coarse.rotations[surface.coarse.cell_of[point]]);
  }
  return fine;
}

Arap::Arap(const SampleGraph& source, const SampleGraph& target, const LandmarkPairs& landmarks,
           const Material& material)
    : source_(source),
      target_(target),
      material_(material),
      pins_(pins_of(source, landmarks)),
      factor_(system()) {}

std::vector<Arap::Pin> Arap::pins_of(const SampleGraph& source, const LandmarkPairs& landmarks) {
  std::vector<Pin> pins;
  for (std::size_t k = 0; k < landmarks.a.size(); ++k) {
    const Vector3 position = landmarks.a[k].cast<float>();
    const int node = source.tree.nearest({position, Vector3::Zero()}, {});
    pins.push_back({node, position - source.nodes[node].position, landmarks.b[k].cast<float>()});
  }
  return pins;
}

// Every node is drawn equally hard, so one factor serves every step and every start.
GraphMatrix Arap::system() const {
  GraphMatrix matrix{source_.graph, {}, std::vector<double>(source_.graph.edge_count(), -1)};
  for (int node = 0; node < source_.size(); ++node) {
    matrix.diagonal.push_back(double{material_.attraction} + source_.graph.edges(node).size());
  }
  for (const Pin& pin : pins_) matrix.diagonal[pin.node] += kPinWeight;
  return matrix;
}

BentGraph Arap::from_pose(const Pose& pose) const {
  BentGraph bent{{}, std::vector(source_.size(), pose.rotation), pose.mirrored()};
  for (const OrientedPoint& node : source_.nodes) bent.positions.push_back(pose(node).position);
  return bent;
}

BentGraph Arap::from_map(const std::vector<int>& images, bool mirrored) const {
  Goals goals;
  for (const int image : images) {
    goals.positions.push_back(target_.nodes[image].position);
    goals.normals.push_back(target_.nodes[image].normal);
  }
  BentGraph bent{goals.positions, {}, mirrored};
  bent.rotations.assign(source_.size(), Eigen::Matrix3f::Zero());
  // A rough map says little about one node's rotation, so the evidence is pooled with neighbours'.
  for (int round = 0; round < kPoolingRounds; ++round) {
    std::vector<Eigen::Matrix3f> pooled;
    for (int node = 0; node < source_.size(); ++node) {
      pooled.push_back(moments(bent, node, goals.normals[node]));
    }
    bent.rotations = std::move(pooled);
  }
  for (Eigen::Matrix3f& rotation : bent.rotations) {
    rotation = best_rotation(rotation.cast<double>(), mirrored).cast<float>();
  }
  for (int step = 0; step < kSettlingSteps; ++step) {
    place(bent, goals);
    turn(bent, goals);
  }
  return bent;
}

// Nodes beyond the depth are drawn nowhere.
Arap::Goals Arap::closest_goals(const BentGraph& bent, OrientedTree& tree, float depth) const {
  const int count = source_.size(), sought = std::min(count, target_.size());
  OrientedPoints moved(count);
  for (int node = 0; node < count; ++node) {
    moved[node] = {bent.positions[node], bent.rotations[node] * source_.nodes[node].normal};
  }
  tree.move(moved);

  const std::vector<Vector3> zeros(count, Vector3::Zero());
  Goals goals{zeros, zeros};
  std::vector<float> partners(count, 0);
  const auto draw = [&](int node, const OrientedPoint& to, const Vector3& normal, float spacing) {
    const Vector3 gap = to.position - moved[node].position;
    const Vector3 across = gap.dot(normal) * normal, along = gap - across;
    const Vector3 pull =
        across + std::max(0.0f, 1 - kFreeSlide * spacing / (along.norm() + 1e-12f)) * along;
    goals.positions[node] += pull;
    goals.normals[node] += to.normal;
    ++partners[node];
    goals.misfit +=
        (pull.norm() / source_.spacing + (1 - to.normal.dot(moved[node].normal)) / 2) / count;
  };
  const NormalCost cost{source_.spacing * source_.spacing, false};
  for (int node = 0; node < count; ++node) {
    if (source_.depths[node] > depth) continue;
    const OrientedPoint& to = target_.nodes[target_.tree.nearest(moved[node], cost)];
    draw(node, to, to.normal, target_.spacing);
  }
  const float reach = depth == kWhole ? kWhole : kGrowthReach * source_.spacing;
  for (int k = 0; k < sought; ++k) {
    const OrientedPoint& to = target_.nodes[k];
    const int node = tree.nearest(to, cost);
    if (source_.depths[node] > depth || (to.position - moved[node].position).norm() > reach)
      continue;
    draw(node, to, moved[node].normal, source_.spacing);
  }
  for (int node = 0; node < count; ++node) {
    goals.positions[node] = moved[node].position +
                            goals.positions[node] / std::clamp(partners[node], 1.0f, kMostPartners);
    goals.normals[node] /= std::max(1.0f, partners[node]);
  }
  return goals;
}

// The best rotation of a node is the one nearest to this.
Eigen::Matrix3f Arap::moments(const BentGraph& bent, int node, const Vector3& normal) const {
  Eigen::Matrix3f edges = Eigen::Matrix3f::Zero(), neighbours = edges;
  for (const Edge& edge : source_.graph.edges(node)) {
    edges.noalias() += (bent.positions[edge.to] - bent.positions[node]) *
                       (source_.nodes[edge.to].position - source_.nodes[node].position).transpose();
    neighbours += bent.rotations[edge.to];
  }
  return edges / (source_.spacing * source_.spacing) + material_.stiffness * neighbours +
         kFacingWeight * normal * source_.nodes[node].normal.transpose();
}

// One step towards each best rotation, after Müller et al. (2016).
void Arap::turn(BentGraph& bent, const Goals& goals) const {
  for (int node = 0; node < source_.size(); ++node) {
    const Eigen::Matrix3f wanted = moments(bent, node, goals.normals[node]);
    Eigen::Matrix3f& rotation = bent.rotations[node];
    Vector3 torque = Vector3::Zero();
    for (int axis = 0; axis < 3; ++axis) torque += rotation.col(axis).cross(wanted.col(axis));
    const float agreement = std::abs(rotation.cwiseProduct(wanted).sum()) + 1e-6f;
    rotation = rotation_by(kLongerTurn * torque / agreement) * rotation;
  }
}

// The best positions for these rotations.
void Arap::place(BentGraph& bent, const Goals& goals) const {
  const int count = source_.size();
  const float limit = material_.yield * source_.spacing;
  std::vector<Vector3> forces(count);
  for (int node = 0; node < count; ++node)
    forces[node] = material_.attraction * goals.positions[node];
  for (int node = 0; node < count; ++node) {
    for (const Edge& edge : source_.graph.edges(node)) {
      if (edge.to < node) continue;
      const Vector3 rest = source_.nodes[node].position - source_.nodes[edge.to].position;
      const Vector3 now = bent.positions[node] - bent.positions[edge.to];
      const Vector3 miss =
          (bent.rotations[node] + bent.rotations[edge.to]) * rest * (bent.scale / 2) - now;
      const Vector3 wanted = now + std::min(1.0f, limit / (miss.norm() + 1e-12f)) * miss;
      forces[node] += wanted;
      forces[edge.to] -= wanted;
    }
  }
  for (const Pin& pin : pins_) {
    forces[pin.node] += kPinWeight * (pin.goal - bent.rotations[pin.node] * pin.offset);
  }
  rescale(bent);

  Block block = Block::Zero(count, kBlockWidth);
  const std::vector<int>& order = factor_.order();
  for (int k = 0; k < count; ++k) block.row(k).head<3>() = forces[order[k]].cast<double>();
  factor_.solve(block);
  for (int k = 0; k < count; ++k) bent.positions[order[k]] = block.row(k).head<3>().cast<float>();
}

void Arap::rescale(BentGraph& bent) const {
  float stretch = 0;
  for (int node = 0; node < source_.size(); ++node) {
    for (const Edge& edge : source_.graph.edges(node)) {
      if (edge.to < node) continue;
      const float length = (bent.positions[node] - bent.positions[edge.to]).norm();
      const float rest = bent.scale * static_cast<float>(edge.length) + 1e-12f;
      stretch += std::min(std::max(length / rest - 1, -kGreatestStretch), kGreatestStretch);
    }
  }
  const float mean = 2 * stretch / source_.graph.edge_count();
  bent.scale = std::clamp(bent.scale * (1 + mean), kLeastScale, kGreatestScale);
}

// Sums of sizes, not of squares: a true pose bends a few joints sharply, and leaves the rest alone.
float Arap::energy(const BentGraph& bent, const Goals& goals) const {
  float edges = 0, pins = 0;
  for (int node = 0; node < source_.size(); ++node) {
    const Eigen::Matrix3f& rotation = bent.rotations[node];
    for (const Edge& edge : source_.graph.edges(node)) {
      const Vector3 rest = source_.nodes[edge.to].position - source_.nodes[node].position;
      const Vector3 now = bent.positions[edge.to] - bent.positions[node];
      edges += (now - bent.scale * (rotation * rest)).norm() / source_.spacing +
               kBendingEnergy * (bent.rotations[edge.to] - rotation).norm();
    }
  }
  for (const Pin& pin : pins_) {
    const Vector3 there = bent.positions[pin.node] + bent.rotations[pin.node] * pin.offset;
    pins += (pin.goal - there).norm() / source_.spacing / pins_.size();
  }
  return goals.misfit + edges / source_.graph.edge_count() + pins;
}

// Beyond the depth, the surface goes on from its laid part as it does at rest.
void Arap::straighten(BentGraph& bent, float depth) const {
  for (const int node : source_.outwards) {
    if (source_.depths[node] <= depth) continue;
    Vector3 sum = Vector3::Zero();
    int count = 0, parent = node;
    for (const Edge& edge : source_.graph.edges(node)) {
      if (source_.depths[edge.to] >= source_.depths[node]) continue;
      const Vector3 rest = source_.nodes[node].position - source_.nodes[edge.to].position;
      sum += bent.positions[edge.to] + bent.scale * (bent.rotations[edge.to] * rest);
      ++count;
      if (source_.depths[edge.to] < source_.depths[parent]) parent = edge.to;
    }
    if (count == 0) continue;
    bent.positions[node] = sum / count;
    bent.rotations[node] = bent.rotations[parent];
  }
}

void Arap::regrow(BentGraph& bent) const {
  OrientedTree tree = source_.tree;
  const float deepest = source_.depths[source_.outwards.back()];
  const float step = std::max(kGrowthStep * source_.spacing, deepest / kMostGrowthSteps);
  for (float depth = kKeptDepth; depth < deepest; depth += step) {
    straighten(bent, depth);
    const Goals goals = closest_goals(bent, tree, depth);
    turn(bent, goals);
    place(bent, goals);
  }
}

void Arap::fit(BentGraph& bent, int steps) const {
  OrientedTree tree = source_.tree;
  std::vector<Vector3> before = bent.positions;
  for (int step = 0; step < steps; ++step) {
    const Goals goals = closest_goals(bent, tree, kWhole);
    turn(bent, goals);
    place(bent, goals);
    // Momentum, as a limb swings only a little in one step.
    const float momentum = step + 2 < steps ? kMomentum : 0;
    for (int node = 0; node < source_.size(); ++node) {
      const Vector3 here = bent.positions[node];
      bent.positions[node] += momentum * (here - before[node]);
      before[node] = here;
    }
  }
  bent.energy = energy(bent, closest_goals(bent, tree, kWhole));
}

}  // namespace flexform::surfaces
