#include "bindings.hpp"

namespace flexform::bindings {

void bind_surfaces(py::module_) {}

}  // namespace flexform::bindings
