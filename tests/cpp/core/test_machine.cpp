// Control groups, in folders laid out as the kernel lays out /proc and /sys.
#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>

#include "core/machine.hpp"
#include "flexform/memory.hpp"

using namespace flexform;

namespace {

GroupLimits limits_of(const std::string& groups, const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  const fs::path root =
      fs::temp_directory_path() / ("flexform-" + std::to_string(std::random_device()()));
  const auto write = [](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write(root / "sys/fs/cgroup" / name, text);
  const GroupLimits limits = control_group_limits(root.string());
  fs::remove_all(root);
  return limits;
}

}  // namespace

TEST_CASE("a nested group has the tightest limits of its ancestors") {
  const GroupLimits limits =
      limits_of("0::/slurm/job/step", {{"slurm/memory.max", "9000"},
                                       {"slurm/job/memory.max", "4000"},
                                       {"slurm/job/cpu.max", "250000 100000"},
                                       {"slurm/job/step/memory.max", "max"},
                                       {"slurm/job/step/cpu.max", "max 100000"},
                                       {"slurm/other/memory.max", "10"}});
  CHECK(limits.bytes == 4000);
  CHECK(limits.cores == 2.5);
}

TEST_CASE("version 1 has a folder for each controller, which a container sees as its own group") {
  const GroupLimits limits = limits_of("5:memory:/slurm/job\n3:cpu,cpuacct:/docker/1f2e",
                                       {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                                        {"memory/slurm/job/memory.limit_in_bytes", "2000"},
                                        {"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                        {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  CHECK(limits.bytes == 2000);
  CHECK(limits.cores == 0.5);
}

TEST_CASE("a group without limits sets none") {
  const GroupLimits limits =
      limits_of("1:cpu:/", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}});
  CHECK(std::isinf(limits.bytes));
  CHECK(std::isinf(limits.cores));
}

TEST_CASE("an allocation beyond the machine is refused") {
  CHECK_NOTHROW(require_memory(1e6, "a small matrix"));
  CHECK_THROWS_AS(require_memory(1e18, "a vast matrix"), std::invalid_argument);
}
