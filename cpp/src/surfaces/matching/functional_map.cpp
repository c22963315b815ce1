#include "surfaces/matching/functional_map.hpp"

namespace flexform::surfaces {

FloatMatrix fit_functional_map(const Samples& samples, const FloatMatrix& target_modes,
                               const std::vector<int>& images, Index count) {
  const FloatMatrix values = target_modes(images, Eigen::seqN(0, count));
  const Matrix moments =
      transposed_float_product(samples.weighted_modes.leftCols(count), values).cast<double>();
  Matrix gram = samples.gram.topLeftCorner(count, count);
  gram.diagonal().array() += 1e-5;
  return solve_positive(gram, moments).cast<float>();
}

FloatMatrix pulled_back(const FloatView& modes, const FloatMatrix& functional) {
  return float_product(modes.leftCols(functional.cols()), FloatMatrix(functional.transpose()));
}

int descend(const Graph& graph, const FloatMatrix& rows, const float* query, int point) {
  const Eigen::Map<const Eigen::RowVectorXf> wanted(query, rows.cols());
  float least = (rows.row(point) - wanted).squaredNorm();
  for (int from = -1; from != point;) {
    from = point;
    for (const Edge& edge : graph.edges(from)) {
      const float squared = (rows.row(edge.to) - wanted).squaredNorm();
      if (squared >= least) continue;
      least = squared;
      point = edge.to;
    }
  }
  return point;
}

}  // namespace flexform::surfaces
