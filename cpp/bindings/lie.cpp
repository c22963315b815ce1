#include "bindings.hpp"

namespace flexform::bindings {

void bind_lie(py::module_) {}

}  // namespace flexform::bindings
