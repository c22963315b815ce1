// Carries points across a match, by where they lie in the triangles of the first surface.
#include <stdexcept>
#include <string>

#include "core/job.hpp"
#include "flexform/surfaces/match.hpp"
#include "surfaces/mesh/clean.hpp"
#include "surfaces/mesh/cloud.hpp"
#include "surfaces/mesh/triangle_tree.hpp"

namespace flexform::surfaces {
namespace {

// From the surface, as a share of its size: the root of its area, or a point cloud's radius.
constexpr double kFarthestPoint = 0.5;

CleanSurface with_triangles(const Surface& surface) {
  CleanSurface cleaned = clean(surface);
  triangulate_cloud(cleaned.mesh);
  return cleaned;
}

}  // namespace

Matrix transfer(const Surface& first, const Surface& second, const MatrixView& warped,
                const MatrixView& points, const Execution& execution) {
  if (warped.rows() != first.vertices.rows() || warped.cols() != 3 || !warped.allFinite()) {
    throw std::invalid_argument("the warped surface must have a point for each vertex of a");
  }
  if (points.cols() != 3 || !points.allFinite()) {
    throw std::invalid_argument("the points to transfer must have 3 finite coordinates each");
  }
  const Job job(execution);
  const CleanSurface a = with_triangles(first), b = with_triangles(second);
  const TriangleTree tree_a(a.mesh), tree_b(b.mesh);
  const Points images = b.frame.rows_to_local(warped(a.vertex_of, Eigen::all));
  Points carried = a.frame.rows_to_local(points);
  parallel_ranges(points.rows(), 1024, [&](Index begin, Index end, int) {
    for (Index k = begin; k < end; ++k) {
      const Place place = tree_a.nearest(carried[k]);
      if (!((interpolate(a.mesh, a.mesh.points, place) - carried[k]).norm() <= kFarthestPoint)) {
        throw std::invalid_argument("point " + std::to_string(k) +
                                    " is far from the first surface: are they in the same units?");
      }
      const Place there = tree_b.nearest(interpolate(a.mesh, images, place));
      carried[k] = interpolate(b.mesh, b.mesh.points, there);
    }
  });
  return b.frame.to_user(carried);
}

}  // namespace flexform::surfaces
