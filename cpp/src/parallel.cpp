#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "flexform/error.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace flexform {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kProgressInterval = std::chrono::milliseconds(100);
constexpr std::size_t kMaxWorkers = 1024;

}  // namespace

int available_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::max(1u, std::thread::hardware_concurrency()));
}

int worker_count(std::size_t count, const Execution& execution) {
  if (execution.threads < 0) throw std::invalid_argument("the thread count must not be negative");
  if (count <= 1) return 1;
  const int wanted = execution.threads > 0 ? execution.threads : available_cores();
  return static_cast<int>(std::min({count, static_cast<std::size_t>(wanted), kMaxWorkers}));
}

void report_progress(const Execution& execution, std::size_t done, std::size_t total) {
  if (execution.progress && !execution.progress(done, total)) throw Cancelled();
}

void parallel_for(std::size_t count, const Execution& execution,
                  const std::function<void(std::size_t, int)>& task) {
  const int workers = worker_count(count, execution);
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::mutex error_mutex;
  std::exception_ptr error;
  std::size_t error_index = count;

  const auto work = [&](int worker) {
    const bool reports = worker == 0 && execution.progress;
    auto last_report = Clock::now();
    while (!failed) {
      const std::size_t index = next++;
      if (index >= count) return;
      try {
        task(index, worker);
        if (reports && Clock::now() - last_report >= kProgressInterval) {
          report_progress(execution, index + 1, count);
          last_report = Clock::now();
        }
      } catch (...) {
        const std::lock_guard<std::mutex> lock(error_mutex);
        if (index < error_index) {
          error_index = index;
          error = std::current_exception();
        }
        failed = true;
      }
    }
  };

  std::vector<std::thread> threads;
  threads.reserve(workers - 1);
  try {
    for (int worker = 1; worker < workers; ++worker) threads.emplace_back(work, worker);
  } catch (const std::system_error&) {
    // The system has no more threads to give: those that started share the work.
  }
  work(0);
  for (std::thread& thread : threads) thread.join();
  if (error) std::rethrow_exception(error);
}

void for_each_shape(std::size_t count, const Execution& execution,
                    const std::function<void(std::size_t, int)>& task) {
  parallel_for(count, execution, [&](std::size_t index, int worker) {
    try {
      task(index, worker);
    } catch (const std::invalid_argument& error) {
      throw ShapeError(index, error.what());
    }
  });
}

}  // namespace flexform
