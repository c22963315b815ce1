#include "surfaces/spectral/strain.hpp"

#include <algorithm>
#include <cmath>

#include "core/job.hpp"
#include "surfaces/dense.hpp"
#include "surfaces/spectral/eigensolver.hpp"

namespace flexform::surfaces {
namespace {

constexpr Index kRowsAtOnce = 256;

// u'Sv for each strain S of the basis.
Slopes strained(const Point& u, const Point& v) {
  const Point same = u.cwiseProduct(v);
  const double half = std::sqrt(0.5), sixth = std::sqrt(1.0 / 6);
  return {half * (same.x() - same.y()), sixth * (same.x() + same.y() - 2 * same.z()),
          half * (u.x() * v.y() + u.y() * v.x()), half * (u.x() * v.z() + u.z() * v.x()),
          half * (u.y() * v.z() + u.z() * v.y())};
}

}  // namespace

StrainedModes::StrainedModes(const Mesh& mesh, int count)
    : mass_slopes_(mesh.size(), Slopes::Zero()) {
  const Laplacian laplacian(mesh);
  const Graph& graph = laplacian.stiffness.graph;
  masses_ = laplacian.masses;
  Modes modes = lowest_modes(laplacian, count);
  values = std::move(modes.values);
  vectors_ = std::move(modes.vectors);

  // A traceless strain S changes a triangle's area by the share -n'Sn, and the product of two
  // gradients in it by -2 g'Sh.
  std::vector<Slopes> entry_slopes(graph.edge_count(), Slopes::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    checkpoint_sometimes(&triangle - mesh.triangles.data());
    const Element element(mesh, triangle);
    const double area = triangle.weight * element.area;
    const Slopes growth = -area * strained(element.normal, element.normal);
    for (int k = 0; k < 3; ++k) {
      const int a = triangle.corners[k], b = triangle.corners[(k + 1) % 3];
      const Point g = element.gradient(k), h = element.gradient((k + 1) % 3);
      const Slopes change = growth * g.dot(h) - 2 * area * strained(g, h);
      entry_slopes[graph.number(a, b)] += change;
      entry_slopes[graph.number(b, a)] += change;
      mass_slopes_[a] += growth / 3;
    }
  }

  const Index size = values.size();
  Matrix changes = Matrix::Zero(size, 2 * kStrains * size);
  Matrix images(kRowsAtOnce, changes.cols());
  for (Index begin = 0; begin < mesh.size(); begin += kRowsAtOnce) {
    checkpoint();
    const Index end = std::min<Index>(mesh.size(), begin + kRowsAtOnce);
    images.setZero();
    for (int i = static_cast<int>(begin); i < end; ++i) {
      for (int strain = 0; strain < kStrains; ++strain) {
        auto image = images.row(i - begin).segment(strain * size, size);
        for (const Edge& edge : graph.edges(i)) {
          image +=
              entry_slopes[graph.number(edge)][strain] * (vectors_.row(edge.to) - vectors_.row(i));
        }
        images.row(i - begin).segment((kStrains + strain) * size, size) =
            mass_slopes_[i][strain] * vectors_.row(i);
      }
    }
    changes +=
        transposed_product(vectors_.middleRows(begin, end - begin), images.topRows(end - begin));
  }
  stiffness_changes_ = changes.leftCols(kStrains * size);
  mass_changes_ = changes.rightCols(kStrains * size);
}

Slopes StrainedModes::value_slopes(Index mode) const {
  Slopes slopes;
  for (int strain = 0; strain < kStrains; ++strain) {
    const Index column = strain * values.size() + mode;
    slopes[strain] = stiffness_changes_(mode, column) - values[mode] * mass_changes_(mode, column);
  }
  return slopes;
}

// For weights g(value), the density changes by the sum over pairs of modes of
//   vector_k vector_l (g[k, l] dK_kl - (value g)[k, l] dM_kl),
// where [k, l] is the divided difference. It is zero unless one of the two is below the cutoff.
void StrainedModes::add_density(double cutoff, const Slopes& cutoff_slopes,
                                std::vector<DensitySample>& samples) const {
  const Index size = values.size();
  const Index low = (values.array() < cutoff * (1 - kSameEigenvalue)).count();
  const Vector weights = 1 - values.head(low).array() / cutoff;
  Matrix mixing(size, kStrains * low);
  for (int strain = 0; strain < kStrains; ++strain) {
    for (Index k = 0; k < low; ++k) {
      for (Index l = 0; l < size; ++l) {
        const double stiffness = stiffness_changes_(l, strain * size + k);
        const double mass = mass_changes_(l, strain * size + k);
        mixing(l, strain * low + k) =
            l < low ? -(stiffness + (cutoff - values[k] - values[l]) * mass) / cutoff
                    : 2 * weights[k] * (stiffness - values[k] * mass) / (values[k] - values[l]);
      }
      mixing(k, strain * low + k) += cutoff_slopes[strain] * values[k] / cutoff;
    }
  }

  for (Index begin = 0; begin < vectors_.rows(); begin += kRowsAtOnce) {
    checkpoint();
    const Index end = std::min(vectors_.rows(), begin + kRowsAtOnce);
    const Matrix mixed = product(vectors_.middleRows(begin, end - begin), mixing);
    for (Index i = begin; i < end; ++i) {
      const auto row = vectors_.row(i).head(low);
      DensitySample sample{masses_[i], row.cwiseAbs2().dot(weights), mass_slopes_[i],
                           Slopes::Zero()};
      for (int strain = 0; strain < kStrains; ++strain) {
        sample.density_slopes[strain] = row.dot(mixed.row(i - begin).segment(strain * low, low));
      }
      samples.push_back(sample);
    }
  }
}

}  // namespace flexform::surfaces
