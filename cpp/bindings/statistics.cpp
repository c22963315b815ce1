#include "bindings.hpp"

namespace flexform::bindings {

void bind_statistics(py::module_) {}

}  // namespace flexform::bindings
