#include "flexform/curves/statistics.hpp"

#include "bindings.hpp"

namespace flexform::bindings {

void bind_statistics(py::module_ module) {
  using curves::Mean;
  using curves::PreparedCurve;

  py::class_<Mean>(module, "Mean")
      .def_property_readonly("shape", [](const Mean& mean) { return mean.shape; })
      .def_readonly("variance", &Mean::variance)
      .def_readonly("converged", &Mean::converged)
      .def_readonly("iterations", &Mean::iterations)
      .def_readonly("distances", &Mean::distances)
      .def_readonly("aligned", &Mean::aligned);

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
