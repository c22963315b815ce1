#include "curves/detail.hpp"

#include <algorithm>

#include "curves/smoothing.hpp"
#include "curves/texture.hpp"

namespace flexform::curves {
namespace {

// Spans are shares of the curve's length, to each side of the sample.
constexpr Feature kFormFeatures[] = {
    {100, Parity::side},       // height over the chord spanning 8%
    {18, Parity::side},        // area of the triangle spanning 5%
    {39, Parity::side},        // how far the curve has left its tangent after 5%
    {31, Parity::side},        // after 8%
    {34, Parity::lean},        // the slant of the chord spanning 25% to the tangent
    {137, Parity::direction},  // how much farther the point 35% ahead is than the one behind
    {47, Parity::even},        // distance from the centre
    {50, Parity::side},        // the centre's distance from the tangent
    {18, Parity::direction},   // and along the tangent
};
constexpr Index kFormChannels = std::size(kFormFeatures);
static_assert(kTextureChannels + kFormChannels == sizeof(Detail));

Track measure_form(const Matrix& samples, bool closed) {
  const Index z = samples.rows(), margin = z / 2 + 1;
  const Track here = samples, curve = pad(here, margin, closed ? Ends::wrap : Ends::extend);
  // From each sample to the point that share of the length ahead, in units of that span.
  const auto arm = [&](double share) -> Track {
    const double at = static_cast<double>(margin) + share * static_cast<double>(z - !closed);
    const auto row = static_cast<Index>(at);
    const double t = at - static_cast<double>(row);
    return ((1 - t) * curve.middleRows(row, z) + t * curve.middleRows(row + 1, z) - here) *
           (1 / std::abs(share));
  };
  const auto length = [](const Track& x) -> Signal { return dot(x, x).sqrt(); };
  // Shrinks to zero, rather than spinning, where the curve doubles back.
  const auto direction = [](const Track& x) -> Track {
    return x.colwise() / (dot(x, x) + 1e-3).sqrt();
  };

  const Track tangent = direction(arm(0.02) - arm(-0.02)),
              wide_tangent = direction(arm(0.03) - arm(-0.03));
  const Track ahead_5 = arm(0.05), behind_5 = arm(-0.05), ahead_8 = arm(0.08),
              behind_8 = arm(-0.08);
  const Track radius = here / std::sqrt(dot(here, here).mean());
  Track features(z, kFormChannels);
  features << wedge(direction(ahead_8 - behind_8), behind_8), wedge(ahead_5, behind_5),
      wedge(tangent, ahead_5 + behind_5), wedge(tangent, ahead_8 + behind_8),
      wedge(tangent, arm(0.25) - arm(-0.25)), length(arm(0.35)) - length(arm(-0.35)),
      length(radius), wedge(radius, wide_tangent), dot(radius, wide_tangent);
  return features;
}

}  // namespace

std::vector<Detail> measure_detail(const Matrix& samples, const Texture& texture, bool closed) {
  const Track form = measure_form(samples, closed);
  std::vector<Detail> detail(samples.rows());
  for (Index i = 0; i < samples.rows(); ++i) {
    auto* byte = reinterpret_cast<unsigned char*>(detail[i].data());
    const auto append = [&](int value) { *byte++ = static_cast<unsigned char>(value + 128); };
    for (Index c = 0; c < kTextureChannels; ++c) append(texture(i, c));
    for (Index c = 0; c < kFormChannels; ++c) append(to_byte(kFormFeatures[c].weight * form(i, c)));
  }
  return detail;
}

const Detail& sign_changes(Index dimension, bool reversed, bool mirrored) {
  static const std::array<Detail, 8> masks = [] {
    std::array<Detail, 8> made;
    for (int k = 0; k < 8; ++k) {
      auto* byte = reinterpret_cast<unsigned char*>(made[k].data());
      const auto append = [&](const Feature& feature) {
        *byte++ = changes_sign(feature.parity, k & 4 ? 3 : 2, k & 2, k & 1) ? 0xff : 0;
      };
      std::for_each(std::begin(kTextureFeatures), std::end(kTextureFeatures), append);
      std::for_each(std::begin(kFormFeatures), std::end(kFormFeatures), append);
    }
    return made;
  }();
  return masks[4 * (dimension > 2) + 2 * reversed + mirrored];
}

}  // namespace flexform::curves
