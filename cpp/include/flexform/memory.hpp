// A guard for results that cannot fit.
#pragma once

#include <string>

namespace flexform {

// Throws std::invalid_argument, naming `what`, if `bytes` exceed the memory of the machine or
// container. Overcommitted allocations would otherwise succeed, and kill the process later.
void require_memory(double bytes, const std::string& what);

}  // namespace flexform
