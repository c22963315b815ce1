#include "core/machine.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include "flexform/execution.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif
#ifdef __linux__
#include <sched.h>
#endif

namespace flexform {
namespace {

// Zero if the file is missing or says "max".
double number_in(const std::string& path, int position = 0) {
  std::ifstream file(path);
  double value = 0;
  for (int i = 0; i <= position; ++i) file >> value;
  return file ? value : 0;
}

// Version 2 has the first file of each kind, and version 1 the rest.
void tighten(GroupLimits& limits, const std::string& folder) {
  for (const char* name : {"/memory.max", "/memory.limit_in_bytes"}) {
    const double bytes = number_in(folder + name);
    if (bytes > 0) limits.bytes = std::min(limits.bytes, bytes);
  }
  const auto share = [&](double quota, double period) {
    if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
  };
  share(number_in(folder + "/cpu.max"), number_in(folder + "/cpu.max", 1));
  share(number_in(folder + "/cpu.cfs_quota_us"), number_in(folder + "/cpu.cfs_period_us"));
}

const GroupLimits& own_limits() {
  static const GroupLimits limits = control_group_limits();
  return limits;
}

double installed_bytes() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
#endif
}

int assigned_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::max(1u, std::thread::hardware_concurrency()));
}

}  // namespace

GroupLimits control_group_limits(const std::string& root) {
  GroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH. Version 2 lists no controllers.
  std::string number, controllers, path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const std::string mount = root + "/sys/fs/cgroup/" + controllers;
    // A container may see its own group at the mount point, and none of the path below it.
    tighten(limits, mount);
    for (; path.size() > 1 && path[0] == '/'; path.erase(path.rfind('/'))) {
      tighten(limits, mount + path);
    }
  }
  return limits;
}

double available_bytes() {
  static const double bytes = std::min(installed_bytes(), own_limits().bytes);
  return bytes;
}

int available_cores() {
  return static_cast<int>(std::min<double>(assigned_cores(), std::ceil(own_limits().cores)));
}

}  // namespace flexform
