// The one way to run, report and cancel work.
//
// A public function opens a Job. The loops and checkpoints below then act on it, at any depth and
// on any of its threads. Without a job they run serially, and nothing cancels them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>

#include "flexform/execution.hpp"
#include "flexform/matrix.hpp"

namespace flexform {

class Job {
 public:
  // `total` is what the calls of advance() will add up to. A job that is opened within another is
  // part of that one: it has its threads and its callback, and counts no progress.
  explicit Job(const Execution& execution, std::size_t total = 1);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // What the threads of a job share.
  struct State {
    std::function<bool(std::size_t, std::size_t)> progress;
    std::size_t total = 0;
    std::atomic<std::size_t> done{0};
    std::atomic<bool> cancelled{false};
    // Only the caller's thread uses these.
    std::exception_ptr cancellation;
    std::chrono::steady_clock::time_point last_report;
  };

  // What one thread knows of the job that it works for.
  struct Context {
    State* state = nullptr;
    int threads = 1;       // for its loops
    bool reports = false;  // it is the caller's thread
    bool counts = false;   // its calls of advance() are progress
  };

 private:
  State state_;
  Context outer_;
};

// Until the end of its scope, this thread's loops run on it alone: for loops that are too short
// for threads, or whose tasks must run in order.
class OneThread {
 public:
  explicit OneThread(bool wanted = true);
  ~OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int outer_threads_;
};

// Reports progress if that is due, and throws if the job is cancelled. The loops call it between
// tasks; a task that may take over a tenth of a second calls it too.
void checkpoint();

// For a loop whose steps take less time than reading the clock does.
inline void checkpoint_sometimes(std::size_t step) {
  if (step % 256 == 255) checkpoint();
}

void advance(std::size_t steps = 1);

// How many workers a loop of `count` tasks has: size per-worker scratch space by this.
int worker_count(std::size_t count);

// Runs task(index, worker) for every index below count; worker 0 is the calling thread. Threads
// that are left over go to the tasks' own loops. If tasks throw, the exception of the lowest index
// is rethrown, whatever the thread count.
void parallel_for(std::size_t count,
                  const std::function<void(std::size_t index, int worker)>& task);

// Consecutive ranges of `size` items, whatever the thread count.
void parallel_ranges(Index count, Index size,
                     const std::function<void(Index begin, Index end, int worker)>& task);

// Each shape is one step of progress, and its std::invalid_argument becomes a ShapeError.
void for_each_shape(std::size_t count,
                    const std::function<void(std::size_t index, int worker)>& task);

}  // namespace flexform
