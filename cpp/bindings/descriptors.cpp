#include "bindings.hpp"

namespace flexform::bindings {

void bind_descriptors(py::module_) {}

}  // namespace flexform::bindings
