#include "bindings.hpp"

namespace flexform::bindings {

void bind_representation(py::module_) {}

}  // namespace flexform::bindings
