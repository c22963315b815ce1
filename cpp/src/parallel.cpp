#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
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

// Unwinds a task once the loop is cancelled.
struct Abandoned {};

thread_local const std::function<void()>* task_checkpoint = nullptr;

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

void checkpoint() {
  if (task_checkpoint) (*task_checkpoint)();
}

void parallel_for(std::size_t count, const Execution& execution,
                  const std::function<void(std::size_t, int)>& task) {
  const int workers = worker_count(count, execution);
  std::atomic<std::size_t> next{0}, done{0};
  std::atomic<bool> failed{false}, cancelled{false};
  std::mutex mutex;
  std::condition_variable finished;
  std::size_t finished_workers = 0, error_index = count;
  std::exception_ptr error, cancellation;

  auto last_report = Clock::now();
  const auto report_if_due = [&] {
    if (!execution.progress || cancelled || Clock::now() - last_report < kProgressInterval) return;
    try {
      report_progress(execution, done, count);
    } catch (...) {
      cancellation = std::current_exception();
      cancelled = true;
    }
    last_report = Clock::now();
  };

  const auto work = [&](int worker) {
    const std::function<void()> check = [&] {
      if (worker == 0) report_if_due();
      if (cancelled) throw Abandoned();
    };
    const auto* outer = std::exchange(task_checkpoint, &check);
    for (std::size_t index; !failed && !cancelled && (index = next++) < count; ++done) {
      try {
        task(index, worker);
      } catch (...) {
        const std::lock_guard<std::mutex> lock(mutex);
        if (index < error_index) {
          error_index = index;
          error = std::current_exception();
        }
        failed = true;
      }
      if (worker == 0) report_if_due();
    }
    task_checkpoint = outer;
    const std::lock_guard<std::mutex> lock(mutex);
    ++finished_workers;
    finished.notify_one();
  };

  std::vector<std::thread> threads;
  threads.reserve(workers - 1);
  try {
    for (int worker = 1; worker < workers; ++worker) threads.emplace_back(work, worker);
  } catch (const std::system_error&) {
    // The system has no more threads to give: those that started share the work.
  }
  work(0);
  const auto others_finish = [&] {
    std::unique_lock<std::mutex> lock(mutex);
    return finished.wait_for(lock, kProgressInterval,
                             [&] { return finished_workers > threads.size(); });
  };
  while (!others_finish()) report_if_due();
  for (std::thread& thread : threads) thread.join();
  if (cancellation) std::rethrow_exception(cancellation);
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
