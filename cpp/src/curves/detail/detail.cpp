#include "curves/detail/detail.hpp"

#include <algorithm>

#include "curves/detail/texture.hpp"
#include "curves/prepare/smoothing.hpp"

namespace flexform::curves {
namespace {

static_assert(kDetailChannels == sizeof(Detail));

// The features after those of texture.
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

  const Vectors radius = here / std::sqrt(dot(here, here).mean());
  Vectors features(z, kDetailChannels - kTextureChannels);
  for (Index c = 0; c < features.cols(); ++c) {
    const Feature& feature = kFeatures[kTextureChannels + c];
    const Vectors ahead = arm(feature.scale / 100.0), behind = arm(-feature.scale / 100.0);
    auto column = features.col(c);
    if (feature.measure == Measure::area) column = wedge(ahead, behind);
    if (feature.measure == Measure::centre) column = wedge(radius, direction(ahead - behind));
    if (feature.measure == Measure::reach) column = length(ahead) - length(behind);
    column *= feature.weight;
  }
  return features;
}

Detail sign_mask(Index dimension, bool reversed, bool mirrored) {
  Detail mask;
  auto* byte = reinterpret_cast<unsigned char*>(mask.data());
  for (const Feature& feature : kFeatures) {
    *byte++ = changes_sign(feature.parity(), dimension, reversed, mirrored) ? 0xff : 0;
  }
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
    for (Index c = 0; c < form.cols(); ++c) append(to_byte(form(i, c)));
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
