#include "curves/detail.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "curves/matcher.hpp"
#include "curves/smoothing.hpp"
#include "kernels/kernels.hpp"

namespace flexform::curves {
namespace {

constexpr double kSpans[] = {0.01, 0.02, 0.04, 0.08, 0.16, 0.32};

unsigned char to_byte(double value) {
  return static_cast<unsigned char>(std::clamp(value + 128, 0.0, 255.0));
}

}  // namespace

Matrix measure_texture(const Matrix& dense, Index stride, bool closed) {
  const auto count = static_cast<double>(dense.rows());
  Matrix roughness(dense.rows(), kTextureChannels);
  int channel = 0;
  for (const double sigma : {0.002, 0.005}) {
    const Matrix smoothed = smooth(dense, sigma * count, closed ? Ends::wrap : Ends::extend);
    roughness.col(channel++) = (dense - smoothed).rowwise().norm() / sigma;
  }
  return (smooth(roughness, 0.01 * count, closed ? Ends::wrap : Ends::reflect, stride).array() +
          0.02)
      .log();
}

std::vector<std::uint64_t> measure_detail(const Matrix& samples, const Matrix& texture,
                                          bool closed) {
  const Index z = samples.rows(), n = samples.cols();
  std::vector<std::uint64_t> words(kernels::kDetailWords * z, 0);
  auto* bytes = reinterpret_cast<unsigned char*>(words.data());
  std::vector<double> at(z);
  for (int s = 0; s < 6; ++s) {
    for (Index i = 0; i < z; ++i) at[i] = i + kSpans[s] * z;
    const Matrix ahead = read_rows(samples, at, closed) - samples;
    for (Index i = 0; i < z; ++i) at[i] = i - kSpans[s] * z;
    const Matrix chord = ahead + samples - read_rows(samples, at, closed);
    for (Index i = 0; i < z; ++i) {
      const double length = chord.row(i).norm() + 1e-9;
      const double along = ahead.row(i).dot(chord.row(i)) / length;
      const double height =
          n == 2 ? (ahead(i, 0) * chord(i, 1) - ahead(i, 1) * chord(i, 0)) / length
                 : std::sqrt(std::max(0.0, ahead.row(i).squaredNorm() - along * along));
      bytes[8 * i + s] = to_byte(100 * height / kSpans[s]);
      bytes[8 * (z + i) + s] = to_byte(50 * length / kSpans[s]);
    }
  }
  for (Index i = 0; i < z; ++i) {
    for (Index c = 0; c < kTextureChannels; ++c)
      bytes[8 * (2 * z + i) + c] = to_byte(25 * texture(i, c));
  }
  return words;
}

std::uint64_t detail_inversion(int word, Index dimension, bool reversed, bool mirrored) {
  return word == 0 && dimension == 2 && reversed != mirrored ? 0xffffffffffff : 0;
}

}  // namespace flexform::curves
