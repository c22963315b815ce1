// What the machine, or the container or batch job around the process, allows.
#pragma once

#include <limits>
#include <string>

namespace flexform {

struct GroupLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();  // a quota of processor time
};

// The tightest limits of the process's control groups and their ancestors, version 1 or 2.
// `root` is put before /proc and /sys.
GroupLimits control_group_limits(const std::string& root = "");

// The memory that the process may use.
double available_bytes();

}  // namespace flexform
