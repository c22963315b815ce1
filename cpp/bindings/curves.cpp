#include "bindings.hpp"
#include "flexform/curves/metric.hpp"

namespace flexform::bindings {
namespace {

using namespace curves;
using Curves = std::vector<PreparedCurve>;

void bind_options(py::module_& module) {
  py::enum_<Method>(module, "Method")
      .value("lattice", Method::lattice)
      .value("paper", Method::paper)
      .value("srv", Method::srv);
  py::enum_<Sampling>(module, "Sampling")
      .value("uniform", Sampling::uniform)
      .value("optimal", Sampling::optimal)
      .value("both", Sampling::both);

  // Python sets each of its metric's fields by name.
  py::class_<Options> options(module, "Options");
  options.def(py::init([] { return Options(Closure::open); }))
      .def_readwrite("closed", &Options::closed)
      .def_readwrite("samples", &Options::samples)
      .def_readwrite("mirror", &Options::mirror)
      .def_readwrite("rotate", &Options::rotate)
      .def_readwrite("reverse", &Options::reverse)
      .def_readwrite("keep_size", &Options::keep_size)
      .def_readwrite("detail", &Options::detail)
      .def_readwrite("thorough", &Options::thorough)
      .def_readwrite("method", &Options::method);
  const auto of_paper = [&](const char* name, auto member) {
    using Value = std::decay_t<decltype(PaperOptions().*member)>;
    options.def_property(
        name, [member](const Options& self) { return self.paper.*member; },
        [member](Options& self, Value value) { self.paper.*member = value; });
  };
  of_paper("sampling", &PaperOptions::sampling);
  of_paper("alpha", &PaperOptions::alpha);
  of_paper("beta", &PaperOptions::beta);
  of_paper("window", &PaperOptions::window);
}

py::dict state_of(const PreparedCurve& curve) {
  const auto& [samples, texture, midpoints, placement] = curve.state();
  return py::dict("samples"_a = samples, "texture"_a = texture, "midpoints"_a = midpoints,
                  "centre"_a = placement.centre, "length"_a = placement.length,
                  "axes"_a = placement.axes, "start"_a = placement.start,
                  "reversed"_a = placement.reversed);
}

PreparedCurve restore(const Metric& metric, Matrix samples, Texture texture, Matrix midpoints,
                      Vector centre, double length, Matrix axes, double start, bool reversed) {
  return {
      PreparedCurve::State{samples, texture, midpoints, {centre, length, axes, start, reversed}},
      metric.options()};
}

Curves prepare(const Metric& metric,
               const std::vector<py::array_t<double, py::array::c_style>>& arrays,
               const Execution& execution) {
  std::vector<MatrixView> views;
  views.reserve(arrays.size());
  for (const auto& array : arrays) {
    views.emplace_back(Eigen::Map<const Matrix>(array.data(), array.shape(0), array.shape(1)));
  }
  const py::gil_scoped_release release;
  return metric.prepare(views, execution);
}

py::dict match(const Metric& metric, const PreparedCurve& a, const PreparedCurve& b,
               const Execution& execution) {
  const Match found = [&] {
    const py::gil_scoped_release release;
    return metric.match(a, b, execution);
  }();
  return py::dict("distance"_a = found.distance, "geodesic_length"_a = found.geodesic_length,
                  "a"_a = found.a, "b"_a = found.b, "a_position"_a = found.a_position,
                  "b_position"_a = found.b_position, "rotation"_a = found.rotation,
                  "mirrored"_a = found.mirrored, "reversed"_a = found.reversed,
                  "path"_a = found.path);
}

}  // namespace

void bind_curves(py::module_ module) {
  bind_options(module);
  module.def("vector_path", &vector_path);

  py::class_<PreparedCurve>(module, "PreparedCurve")
      .def_property_readonly("dimension", &PreparedCurve::dimension)
      .def("points", &PreparedCurve::points)
      .def("state", &state_of);

  py::class_<Metric>(module, "Metric")
      .def(py::init<const Options&>())
      .def_property_readonly("symmetric", &Metric::symmetric)
      .def("prepare", &prepare)
      .def("restore", &restore, "samples"_a, "texture"_a, "midpoints"_a, "centre"_a, "length"_a,
           "axes"_a, "start"_a, "reversed"_a)
      .def("check", &Metric::check)
      .def("distance", &Metric::distance, WithoutGil())
      .def("match", &match)
      .def("pairwise",
           py::overload_cast<const Curves&, const Execution&>(&Metric::pairwise, py::const_),
           WithoutGil())
      .def("pairwise",
           py::overload_cast<const Curves&, const Curves&, const Execution&>(&Metric::pairwise,
                                                                             py::const_),
           WithoutGil());
}

}  // namespace flexform::bindings
