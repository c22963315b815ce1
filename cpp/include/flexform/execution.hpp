// How a long call runs. Results never depend on it.
#pragma once

#include <cstddef>
#include <functional>

namespace flexform {

struct Execution {
  // 0 uses every core that the process may use. Threads are joined before the call returns.
  int threads = 0;
  // Called on the calling thread, about ten times a second. Return false, or throw, to cancel.
  std::function<bool(std::size_t done, std::size_t total)> progress;
};

// The cores that this process may use, within any quota of its container or batch job.
int available_cores();

}  // namespace flexform
