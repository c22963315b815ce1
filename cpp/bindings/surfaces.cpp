#include "bindings.hpp"
#include "flexform/surfaces/spectrum.hpp"

namespace flexform::bindings {

using namespace surfaces;

void bind_surfaces(py::module_ module) {
  py::class_<Surface>(module, "Surface")
      .def(py::init<Matrix, Faces>(), "vertices"_a, "faces"_a)
      .def_readonly("vertices", &Surface::vertices)
      .def_readonly("faces", &Surface::faces)
      .def("validate", py::overload_cast<const Surface&>(&validate), WithoutGil());

  py::class_<SpectrumOptions>(module, "SpectrumOptions")
      .def(py::init<int, int>(), "eigenvalues"_a, "smoothing"_a)
      .def("validate", py::overload_cast<const SpectrumOptions&>(&validate));
  py::class_<Spectrum>(module, "Spectrum")
      .def(py::init<Vector, Matrix, double>(), "log_values"_a, "strain_slopes"_a, "set_aside"_a)
      .def_readonly("log_values", &Spectrum::log_values)
      .def_readonly("strain_slopes", &Spectrum::strain_slopes)
      .def_readonly("set_aside", &Spectrum::set_aside);
  module.def("spectra", &spectra, WithoutGil());
  module.def(
      "spectral_distances",
      [](const std::vector<Spectrum>& rows, const std::optional<std::vector<Spectrum>>& columns,
         bool strain, const Execution& execution) {
        return spectral_distances(rows, columns ? &*columns : nullptr, strain, execution);
      },
      WithoutGil());
}

}  // namespace flexform::bindings
