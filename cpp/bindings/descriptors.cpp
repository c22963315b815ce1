#include "bindings.hpp"
#include "flexform/curves/descriptor.hpp"

namespace flexform::bindings {

void bind_descriptors(py::module_ module) {
  module.def("describe", &curves::describe, WithoutGil());
}

}  // namespace flexform::bindings
