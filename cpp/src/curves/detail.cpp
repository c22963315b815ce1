#include "curves/detail.hpp"

#include <cstring>

#include "curves/smoothing.hpp"
#include "curves/texture.hpp"
#include "kernels/kernels.hpp"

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
constexpr Index kChannels = kTextureChannels + kFormChannels;
static_assert(kChannels == 8 * kernels::kDetailWords);

Track measure_form(const Matrix& samples, bool closed) {
  const Index z = samples.rows(), margin = z / 2 + 1;
  const Track curve = pad(samples, margin, closed ? Ends::wrap : Ends::extend);
  const Track here = samples;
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

std::vector<std::uint64_t> measure_detail(const Matrix& samples, const Texture& texture,
                                          bool closed) {
  const Index z = samples.rows();
  const Track form = measure_form(samples, closed);
  std::vector<std::uint64_t> words(kernels::kDetailWords * z);
  auto* bytes = reinterpret_cast<unsigned char*>(words.data());
  for (Index c = 0; c < kChannels; ++c) {
    const Index f = c - kTextureChannels;
    for (Index i = 0; i < z; ++i) {
      const int value = f < 0 ? texture(i, c) : to_byte(kFormFeatures[f].weight * form(i, f));
      bytes[8 * (c / 8 * z + i) + c % 8] = static_cast<unsigned char>(value + 128);
    }
  }
  return words;
}

std::uint64_t sign_changes(int word, Index dimension, bool reversed, bool mirrored) {
  unsigned char bytes[8];
  for (Index byte = 0, c = 8 * word; byte < 8; ++byte, ++c) {
    const Feature& feature =
        c < kTextureChannels ? kTextureFeatures[c] : kFormFeatures[c - kTextureChannels];
    bytes[byte] = changes_sign(feature.parity, dimension, reversed, mirrored) ? 0xff : 0;
  }
  std::uint64_t mask;
  std::memcpy(&mask, bytes, sizeof mask);
  return mask;
}

}  // namespace flexform::curves
