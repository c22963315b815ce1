#include "curves/detail/detail.hpp"

#include <algorithm>

#include "curves/detail/texture.hpp"
#include "curves/prepare/smoothing.hpp"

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

Vectors measure_form(const Matrix& samples, bool closed) {
  const Index z = samples.rows(), margin = z / 2 + 1;
  const Vectors here = samples, curve = pad(here, margin, closed ? Ends::wrap : Ends::extend);
  // From each sample to the point that share of the length ahead, in units of that span.
  const auto arm = [&](double share) -> Vectors {
    const double at = static_cast<double>(margin) + share * static_cast<double>(z - !closed);
    const auto row = static_cast<Index>(at);
    const double t = at - static_cast<double>(row);
    return ((1 - t) * curve.middleRows(row, z) + t * curve.middleRows(row + 1, z) - here) *
           (1 / std::abs(share));
  };
  const auto length = [](const Vectors& x) -> Scalars { return dot(x, x).sqrt(); };
  // Shrinks to zero, rather than spinning, where the curve doubles back.
  const auto direction = [](const Vectors& x) -> Vectors {
    return x.colwise() / (dot(x, x) + 1e-3).sqrt();
  };

  const Vectors tangent = direction(arm(0.02) - arm(-0.02)),
                wide_tangent = direction(arm(0.03) - arm(-0.03));
  const Vectors ahead_5 = arm(0.05), behind_5 = arm(-0.05), ahead_8 = arm(0.08),
                behind_8 = arm(-0.08);
  const Vectors radius = here / std::sqrt(dot(here, here).mean());
  Vectors features(z, kFormChannels);
  features << wedge(direction(ahead_8 - behind_8), behind_8), wedge(ahead_5, behind_5),
      wedge(tangent, ahead_5 + behind_5), wedge(tangent, ahead_8 + behind_8),
      wedge(tangent, arm(0.25) - arm(-0.25)), length(arm(0.35)) - length(arm(-0.35)),
      length(radius), wedge(radius, wide_tangent), dot(radius, wide_tangent);
  return features;
}

Detail sign_mask(Index dimension, bool reversed, bool mirrored) {
  Detail mask;
  auto* byte = reinterpret_cast<unsigned char*>(mask.data());
  const auto append = [&](const Feature& feature) {
    *byte++ = changes_sign(feature.parity, dimension, reversed, mirrored) ? 0xff : 0;
  };
  std::for_each(std::begin(kTextureFeatures), std::end(kTextureFeatures), append);
  std::for_each(std::begin(kFormFeatures), std::end(kFormFeatures), append);
  return mask;
}

}  // namespace

std::vector<Detail> measure_detail(const Matrix& samples, const Texture& texture, bool closed) {
  const Vectors form = measure_form(samples, closed);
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
  const auto masks_in = [](Index n) {
    return std::array<std::array<Detail, 2>, 2>{
        {{sign_mask(n, false, false), sign_mask(n, false, true)},
         {sign_mask(n, true, false), sign_mask(n, true, true)}}};
  };
  static const auto planar = masks_in(2), spatial = masks_in(3);
  return (dimension == 2 ? planar : spatial)[reversed][mirrored];
}

}  // namespace flexform::curves
