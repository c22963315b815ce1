#include "flexform/curves/statistics.hpp"

#include "bindings.hpp"

namespace flexform::bindings {
namespace {

// One under another, as an array for each would take longer than averaging them did.
Matrix stacked(const std::vector<Matrix>& curves) {
  const Index rows = curves.front().rows();
  Matrix stack(rows * static_cast<Index>(curves.size()), curves.front().cols());
  for (std::size_t i = 0; i < curves.size(); ++i) stack.middleRows(i * rows, rows) = curves[i];
  return stack;
}

}  // namespace

void bind_statistics(py::module_ module) {
  using curves::Mean;
  using curves::PreparedCurve;

  py::class_<Mean>(module, "Mean")
      .def_property_readonly("shape", [](const Mean& mean) { return mean.shape; })
      .def_readonly("variance", &Mean::variance)
      .def_readonly("converged", &Mean::converged)
      .def_readonly("iterations", &Mean::iterations)
      .def_readonly("distances", &Mean::distances)
      .def_property_readonly("aligned", [](const Mean& mean) { return stacked(mean.aligned); })
      .def_property_readonly("coordinates",
                             [](const Mean& mean) { return stacked(mean.coordinates); });

  module.def("geodesic", &curves::geodesic, WithoutGil());
  module.def("transfer", &curves::transfer, WithoutGil());
  module.def("log", &curves::log, WithoutGil());
  module.def("aligned_points", &curves::aligned_points, WithoutGil());
  module.def("geodesic_lengths", &curves::geodesic_lengths, WithoutGil());
  module.def("exp", &curves::exp, WithoutGil());
  module.def(
      "mean",
      [](const curves::Metric& metric, const std::vector<PreparedCurve>& members,
         const std::vector<double>& weights, const std::optional<PreparedCurve>& start,
         int max_iterations, double tolerance, const Execution& execution) {
        return curves::mean(metric, members, {weights, start, max_iterations, tolerance},
                            execution);
      },
      WithoutGil());
}

}  // namespace flexform::bindings
