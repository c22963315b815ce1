#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "core/job.hpp"
#include "core/pair_matrix.hpp"
#include "flexform/error.hpp"

using namespace flexform;

namespace {

const Execution kCancelling{2, [](std::size_t, std::size_t) { return false; }};

}  // namespace

TEST_CASE("every task runs once") {
  for (int threads : {1, 2, 7}) {
    const Job job({threads, {}});
    std::vector<int> runs(1000, 0);
    parallel_for(runs.size(), [&](std::size_t index, int) { ++runs[index]; });
    CHECK(std::count(runs.begin(), runs.end(), 1) == 1000);
  }
}

TEST_CASE("the first bad shape is the one reported") {
  const auto task = [](std::size_t index, int) {
    if (index >= 40) throw std::invalid_argument("bad");
  };
  for (int threads : {1, 4}) {
    const Job job({threads, {}});
    CHECK_THROWS_WITH_AS(for_each_shape(100, task), "shape 40: bad", ShapeError);
  }
}

TEST_CASE("the progress callback cancels") {
  std::atomic<int> runs{0};
  const auto task = [&](std::size_t, int) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    ++runs;
  };
  const Job job(kCancelling);
  CHECK_THROWS_AS(parallel_for(10000, task), Cancelled);
  CHECK(runs < 10000);
}

TEST_CASE("a checkpoint cancels an endless task on any worker, within any job") {
  for (const int endless : {0, 1}) {
    std::atomic<int> started{0};
    const auto task = [&](std::size_t, int worker) {
      for (++started; started < 2;) std::this_thread::yield();
      const Job inner({});
      while (worker == endless) checkpoint();
    };
    const Job job(kCancelling);
    CHECK_THROWS_AS(parallel_for(2, task), Cancelled);
  }
}

TEST_CASE("the callback's own exception comes out, and is no shape's error") {
  const Job job({1, [](std::size_t, std::size_t) -> bool { throw std::invalid_argument("mine"); }});
  const auto endless = [](std::size_t, int) {
    while (true) checkpoint();
  };
  CHECK_THROWS_WITH(for_each_shape(1, endless), "mine");
}

TEST_CASE("tasks share the threads that their loop leaves over") {
  const Job job({6, {}});
  std::vector<int> workers(2);
  parallel_for(2, [&](std::size_t index, int) { workers[index] = worker_count(100); });
  CHECK(workers == std::vector<int>{3, 3});
  CHECK(worker_count(100) == 6);
}

TEST_CASE("a pair matrix computes each pair once") {
  for (const std::size_t count : {0, 1, 2, 5, 8}) {
    for (const bool triangle : {false, true}) {
      std::atomic<std::size_t> calls{0};
      const Matrix found = pair_matrix({count, count, triangle, 3}, {2, {}}, [&] {
        return [&](std::size_t i, std::size_t j) {
          ++calls;
          return 10.0 * i + j;
        };
      });
      Matrix expected(count, count);
      for (Index i = 0; i < expected.rows(); ++i) {
        for (Index j = 0; j < expected.cols(); ++j) {
          expected(i, j) =
              triangle ? (i != j) * (10 * std::min(i, j) + std::max(i, j)) : 10 * i + j;
        }
      }
      CHECK(found == expected);
      CHECK(calls == (triangle ? count * (count - 1) / 2 : count * count));
    }
  }
}
