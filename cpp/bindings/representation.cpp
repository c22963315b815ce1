#include "flexform/curves/representation.hpp"

#include "bindings.hpp"
#include "flexform/curves/alignment.hpp"

namespace flexform::bindings {
namespace {

using curves::CyclicAlignment;
using curves::Frame;
using curves::Representation;

curves::Closure closure(bool closed) {
  return closed ? curves::Closure::closed : curves::Closure::open;
}

}  // namespace

void bind_representation(py::module_ module) {
  py::enum_<Frame>(module, "Frame")
      .value("authors", Frame::authors)
      .value("centroid", Frame::centroid)
      .value("distant", Frame::distant);

  py::class_<Representation>(module, "Representation")
      .def(py::init([](MatrixView motions, VectorView offset, bool closed, Frame frame) {
        return Representation(motions, offset, closure(closed), frame);
      }))
      .def_static(
          "from_points",
          [](MatrixView points, bool closed, Frame frame) {
            return Representation::from_points(points, closure(closed), frame);
          },
          WithoutGil())
      .def_property_readonly("motions", &Representation::motions)
      .def_property_readonly("offset", &Representation::offset)
      .def_property_readonly("closed", &Representation::closed)
      .def_property_readonly("frame", &Representation::frame)
      .def("points", &Representation::points, WithoutGil())
      .def("distance", &Representation::distance, WithoutGil())
      .def("absolute_distance", &Representation::absolute_distance, WithoutGil())
      .def("interpolate", &Representation::interpolate, WithoutGil())
      .def("inverse", &Representation::inverse, WithoutGil())
      .def("product", &Representation::operator*, WithoutGil())
      .def("left_deformation", &Representation::left_deformation, WithoutGil())
      .def("right_deformation", &Representation::right_deformation, WithoutGil());

  py::class_<CyclicAlignment>(module, "Alignment")
      .def_readonly("aligned", &CyclicAlignment::aligned)
      .def_readonly("distance", &CyclicAlignment::distance)
      .def_readonly("start", &CyclicAlignment::start)
      .def_readonly("reversed", &CyclicAlignment::reversed)
      .def_readonly("mirrored", &CyclicAlignment::mirrored)
      .def_readonly("rotation", &CyclicAlignment::rotation);

  module.def(
      "align",
      [](const Representation& a, const Representation& b, bool mirror, bool rotate, bool reverse) {
        return curves::align(a, b, {mirror, rotate, reverse});
      },
      WithoutGil());
}

}  // namespace flexform::bindings
