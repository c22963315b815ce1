#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "flexform/error.hpp"
#include "flexform/memory.hpp"
#include "parallel.hpp"

using namespace flexform;

TEST_CASE("every task runs once") {
  for (int threads : {1, 2, 7}) {
    std::vector<int> runs(1000, 0);
    parallel_for(runs.size(), {threads, {}}, [&](std::size_t index, int) { ++runs[index]; });
    CHECK(std::count(runs.begin(), runs.end(), 1) == 1000);
  }
}

TEST_CASE("the first bad shape is the one reported") {
  const auto task = [](std::size_t index, int) {
    if (index >= 40) throw std::invalid_argument("bad");
  };
  for (int threads : {1, 4}) {
    CHECK_THROWS_WITH_AS(for_each_shape(100, {threads, {}}, task), "shape 40: bad", ShapeError);
  }
}

TEST_CASE("the progress callback cancels") {
  std::atomic<int> runs{0};
  const auto task = [&](std::size_t, int) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    ++runs;
  };
  const Execution cancelling{2, [](std::size_t, std::size_t) { return false; }};
  CHECK_THROWS_AS(parallel_for(10000, cancelling, task), Cancelled);
  CHECK(runs < 10000);
}

TEST_CASE("a checkpoint cancels an endless task on any worker") {
  const Execution cancelling{2, [](std::size_t, std::size_t) { return false; }};
  for (const int endless : {0, 1}) {
    std::atomic<int> started{0};
    const auto task = [&](std::size_t, int worker) {
      for (++started; started < 2;) std::this_thread::yield();
      while (worker == endless) checkpoint();
    };
    CHECK_THROWS_AS(parallel_for(2, cancelling, task), Cancelled);
  }
}

TEST_CASE("an allocation beyond the machine is refused") {
  CHECK_NOTHROW(require_memory(1e6, "a small matrix"));
  CHECK_THROWS_AS(require_memory(1e18, "a vast matrix"), std::invalid_argument);
}
