#include "bindings.hpp"
#include "flexform/lie/groups.hpp"

namespace flexform::bindings {

void bind_lie(py::module_ module) {
  py::class_<lie::Mean>(module, "Mean")
      .def_readonly("matrix", &lie::Mean::matrix)
      .def_readonly("converged", &lie::Mean::converged);
  module.def_submodule("so")
      .def("log", &lie::so::log, WithoutGil())
      .def("exp", &lie::so::exp, WithoutGil())
      .def("geodesic", &lie::so::geodesic, WithoutGil())
      .def("distance", &lie::so::distance, WithoutGil())
      .def("mean", &lie::so::mean, WithoutGil());
  module.def_submodule("se")
      .def("log", &lie::se::log, WithoutGil())
      .def("exp", &lie::se::exp, WithoutGil())
      .def("geodesic", &lie::se::geodesic, WithoutGil())
      .def("distance", &lie::se::distance, WithoutGil())
      .def("mean", &lie::se::mean, WithoutGil());
}

}  // namespace flexform::bindings
