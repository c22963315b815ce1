#include "core/job.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "flexform/error.hpp"

namespace flexform {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kProgressInterval = std::chrono::milliseconds(100);
constexpr int kMaxThreads = 1024;
constexpr int kEveryCore = 0;

thread_local Job::Context current;

// Gives this thread another context until the end of the scope.
class ContextScope {
 public:
  explicit ContextScope(const Job::Context& context) : outer_(std::exchange(current, context)) {}
  ~ContextScope() { current = outer_; }

 private:
  Job::Context outer_;
};

// Found on demand, as most short calls never need it.
int thread_count() {
  if (current.threads == kEveryCore) current.threads = available_cores();
  return current.threads;
}

void report_if_due() {
  if (!current.reports) return;
  Job::State& state = *current.state;
  if (state.cancelled || Clock::now() - state.last_report < kProgressInterval) return;
  try {
    const ContextScope outside({});  // the callback may start a job of its own
    if (!state.progress(std::min(state.done.load(), state.total), state.total)) throw Cancelled();
  } catch (...) {
    state.cancellation = std::current_exception();
    state.cancelled = true;
  }
  state.last_report = Clock::now();
}

void throw_if_cancelled() {
  if (!current.state || !current.state->cancelled.load(std::memory_order_relaxed)) return;
  if (current.reports) std::rethrow_exception(current.state->cancellation);
  throw Cancelled();
}

}  // namespace

Job::Job(const Execution& execution, std::size_t total) : outer_(current) {
  if (execution.threads < 0) throw std::invalid_argument("the thread count must not be negative");
  if (current.state) {
    current.counts = false;
    return;
  }
  state_.progress = execution.progress;
  state_.total = total;
  state_.last_report = Clock::now();
  current = {&state_, std::min(execution.threads, kMaxThreads), bool{state_.progress}, true};
}

Job::~Job() { current = outer_; }

OneThread::OneThread(bool wanted) : outer_threads_(current.threads) {
  if (wanted) current.threads = 1;
}

OneThread::~OneThread() { current.threads = outer_threads_; }

void checkpoint() {
  report_if_due();
  throw_if_cancelled();
}

void advance(std::size_t steps) {
  if (current.counts) current.state->done += steps;
}

int worker_count(std::size_t count) {
  return count <= 1 ? 1 : static_cast<int>(std::min<std::size_t>(count, thread_count()));
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& task) {
  const int workers = worker_count(count);
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::mutex mutex;
  std::condition_variable finished;
  std::size_t finished_workers = 0, error_index = count;
  std::exception_ptr error;

  const Job::Context outer = current;
  const auto work = [&](int worker) {
    const ContextScope scope(
        {outer.state, outer.threads / workers, outer.reports && worker == 0, outer.counts});
    for (std::size_t index; !failed && (index = next++) < count;) {
      try {
        checkpoint();
        task(index, worker);
      } catch (...) {
        const std::lock_guard<std::mutex> lock(mutex);
        if (index < error_index) {
          error_index = index;
          error = std::current_exception();
        }
        failed = true;
      }
    }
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
  while (!threads.empty() && !others_finish()) report_if_due();
  for (std::thread& thread : threads) thread.join();
  throw_if_cancelled();
  if (error) std::rethrow_exception(error);
}

void parallel_ranges(Index count, Index size, const std::function<void(Index, Index, int)>& task) {
  parallel_for((count + size - 1) / size, [&](std::size_t range, int worker) {
    const Index begin = static_cast<Index>(range) * size;
    task(begin, std::min(count, begin + size), worker);
  });
}

void for_each_shape(std::size_t count, const std::function<void(std::size_t, int)>& task) {
  parallel_for(count, [&](std::size_t index, int worker) {
    try {
      task(index, worker);
    } catch (const std::invalid_argument& error) {
      throw ShapeError(index, error.what());
    }
    advance();
  });
}

}  // namespace flexform
