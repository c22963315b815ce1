#include "surfaces/matching/extremities.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace flexform::surfaces {
namespace {

constexpr int kExtremities = 6;
constexpr std::size_t kBeam = 1500;
constexpr std::size_t kMostPairings = 16;
// Pairings are alike if no extremity lands farther apart than this share of the mean distance.
constexpr float kAlike = 0.5f;

struct Pairing {
  float cost = 0;
  std::array<int, kExtremities> images{};
};

std::vector<Pairing> best_pairings(const FloatView& a, const FloatView& b) {
  // The mean distance to everything else tells a hand from a head before anything is paired.
  const Eigen::VectorXf remoteness_a = a.rowwise().mean(), remoteness_b = b.rowwise().mean();
  std::vector<Pairing> beam(1), wider;
  for (int extremity = 0; extremity < kExtremities; ++extremity) {
    wider.clear();
    for (Pairing pairing : beam) {
      const float before = pairing.cost;
      for (int image = 0; image < kCandidates; ++image) {
        pairing.images[extremity] = image;
        pairing.cost = before + 2 * std::abs(remoteness_a[extremity] - remoteness_b[image]);
        for (int other = 0; other < extremity; ++other) {
          pairing.cost += std::abs(a(extremity, other) - b(image, pairing.images[other]));
        }
        wider.push_back(pairing);
      }
    }
    const auto last = wider.begin() + std::min(kBeam, wider.size());
    std::partial_sort(wider.begin(), last, wider.end(),
                      [](const Pairing& x, const Pairing& y) { return x.cost < y.cost; });
    beam.assign(wider.begin(), last);
  }
  return beam;
}

}  // namespace

std::vector<Anchors> extremity_pairings(const FloatView& a, const FloatView& b) {
  std::vector<int> extremities(kExtremities);
  std::iota(extremities.begin(), extremities.end(), 0);
  std::vector<Pairing> chosen;
  std::vector<Anchors> pairings;
  for (const Pairing& pairing : best_pairings(a, b)) {
    const auto is_alike = [&](const Pairing& other) {
      return std::equal(pairing.images.begin(), pairing.images.end(), other.images.begin(),
                        [&](int x, int y) { return b(x, y) < kAlike; });
    };
    if (std::any_of(chosen.begin(), chosen.end(), is_alike)) continue;
    chosen.push_back(pairing);
    pairings.push_back({extremities, {pairing.images.begin(), pairing.images.end()}});
    if (pairings.size() == kMostPairings) break;
  }
  return pairings;
}

}  // namespace flexform::surfaces
