#include "curves/statistics/tangent_space.hpp"

#include <vector>

#include "curves/motions/frames.hpp"

namespace flexform::curves {

Matrix polygon_of(Matrix path, bool closed) {
  const Index edges = path.rows() - 1;
  if (!closed) return centred(path);
  std::vector<double> arc(edges + 1, 0);
  for (Index i = 0; i < edges; ++i) arc[i + 1] = arc[i] + (path.row(i + 1) - path.row(i)).norm();
  for (Index i = 1; i < edges && arc.back() > 0; ++i) {
    path.row(i) -= arc[i] / arc.back() * (path.row(edges) - path.row(0));
  }
  return centred(path.topRows(edges));
}

}  // namespace flexform::curves
