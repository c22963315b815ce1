#include "flexform/surfaces/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "surfaces/laplacian.hpp"

namespace flexform::surfaces {
namespace {

constexpr int kMaxEigenvalues = 300;
constexpr int kMaxSmoothing = 100;

using Slopes = Eigen::Matrix<double, 1, kStrains>;

struct Mode {
  double value;
  Slopes slopes;  // of its logarithm
};

// v'Sv for each strain S of the basis, from the products of v's coordinates.
Slopes strain_along(double x, double y, double z) {
  const double root_2 = std::sqrt(2.0), root_6 = std::sqrt(6.0);
  return {(x * x - y * y) * (1 / root_2), (x * x + y * y - 2 * z * z) * (1 / root_6),
          root_2 * x * y, root_2 * x * z, root_2 * y * z};
}

// A traceless strain S changes a triangle's area by the share -n'Sn, and the squared length of a
// gradient g in it by -2 g'Sg. With an eigenvector f of unit mass, the Rayleigh quotient gives
//   d value = sum over triangles of area x (-n'Sn (|g|^2 - value x mean f^2) - 2 g'Sg).
// Appends the modes of a piece, and returns the derivative of its area.
Slopes add_modes(const Mesh& piece, int wanted, const Job& job, std::vector<Mode>& all) {
  const auto [values, vectors] = lowest_modes(Laplacian(piece), wanted, job);
  const Index count = values.size();
  std::vector<Slopes> changes(count, Slopes::Zero());
  Slopes area_change = Slopes::Zero();
  for (const Triangle& triangle : piece.triangles) {
    job.check();
    const Element element(piece, triangle);
    const double area = triangle.weight * element.area;
    const Point &n = element.normal, to_b = element.gradient(1), to_c = element.gradient(2);
    const Slopes growth = -area * strain_along(n.x(), n.y(), n.z());
    area_change += growth;
    for (Index k = 0; k < count; ++k) {
      const double a = vectors(triangle.corners[0], k), b = vectors(triangle.corners[1], k),
                   c = vectors(triangle.corners[2], k);
      const Point g = (b - a) * to_b + (c - a) * to_c;
      changes[k] += growth * (g.squaredNorm() - values[k] * (1.0 / 3) * (a * a + b * b + c * c)) -
                    2 * area * strain_along(g.x(), g.y(), g.z());
    }
  }
  for (Index k = 0; k < count; ++k) all.push_back({values[k], changes[k] / values[k]});
  return area_change;
}

// The eigenvectors of a repeated eigenvalue are arbitrary, but the mean of their slopes is not.
void average_repeated(std::vector<Mode>& modes) {
  for (std::size_t first = 0, end = 0; first < modes.size(); first = end) {
    Slopes sum = Slopes::Zero();
    const double limit = modes[first].value * (1 + kSameEigenvalue);
    do {
      sum += modes[end++].slopes;
    } while (end < modes.size() && modes[end].value <= limit);
    for (std::size_t k = first; k < end; ++k) modes[k].slopes = sum / double(end - first);
  }
}

Spectrum compute(const Surface& surface, const SpectrumOptions& options, const Job& job) {
  Mesh mesh = clean(surface, job).mesh;
  triangulate_cloud(mesh, job);
  std::vector<Piece> pieces = main_pieces(mesh);
  const double whole_area = mesh.area();
  mesh = {};

  int points = 0;
  double kept_area = 0;
  for (const Piece& piece : pieces) {
    points += piece.mesh.size();
    kept_area += piece.area;
  }
  const int count = options.eigenvalues, needed = count + static_cast<int>(pieces.size());
  if (points < needed) {
    throw std::invalid_argument("it is too small: it has " + std::to_string(points) +
                                " distinct vertices, and " + std::to_string(count) +
                                " eigenvalues need " + std::to_string(needed) +
                                "; subdivide it, or ask for fewer eigenvalues");
  }

  std::vector<Mode> modes;
  double area = 0;
  Slopes area_change = Slopes::Zero();
  for (Piece& piece : pieces) {
    if (piece.mesh.triangles.empty()) continue;
    smooth(piece.mesh, options.smoothing, job);
    area += piece.mesh.area();
    area_change += add_modes(piece.mesh, count, job, modes);
  }
  std::stable_sort(modes.begin(), modes.end(),
                   [](const Mode& a, const Mode& b) { return a.value < b.value; });
  average_repeated(modes);

  Spectrum result{Vector(count), Matrix(count, kStrains),
                  std::max(0.0, 1 - kept_area / whole_area)};
  for (int k = 0; k < count; ++k) {
    result.log_values[k] = std::log(modes[k].value * area);
    result.strain_slopes.row(k) = modes[k].slopes + area_change / area;
  }
  if (!result.log_values.allFinite() || !result.strain_slopes.allFinite()) {
    throw std::invalid_argument("its triangles are too degenerate");
  }
  return result;
}

}  // namespace

void validate(const SpectrumOptions& options) {
  if (options.eigenvalues < 1 || options.eigenvalues > kMaxEigenvalues) {
    throw std::invalid_argument("eigenvalues must be from 1 to " + std::to_string(kMaxEigenvalues));
  }
  if (options.smoothing < 0 || options.smoothing > kMaxSmoothing) {
    throw std::invalid_argument("smoothing must be from 0 to " + std::to_string(kMaxSmoothing));
  }
}

Spectrum spectrum(const Surface& surface, const SpectrumOptions& options,
                  const Execution& execution) {
  validate(options);
  Spectrum result;
  Job::run(execution, 1, [&](const Job& job) { result = compute(surface, options, job); });
  return result;
}

std::vector<Spectrum> spectra(const std::vector<Surface>& surfaces, const SpectrumOptions& options,
                              const Execution& execution) {
  validate(options);
  std::vector<Spectrum> results(surfaces.size());
  Job::run(execution, surfaces.size(), [&](const Job& all) {
    all.for_each_shape(surfaces.size(), [&](std::size_t index, const Job& job) {
      results[index] = compute(surfaces[index], options, job);
    });
  });
  return results;
}

}  // namespace flexform::surfaces
