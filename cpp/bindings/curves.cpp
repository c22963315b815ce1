#include "bindings.hpp"

namespace flexform::bindings {

void bind_curves(py::module_) {}

}  // namespace flexform::bindings
