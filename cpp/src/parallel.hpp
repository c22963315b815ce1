// The library's one threaded loop.
#pragma once

#include <cstddef>
#include <functional>

#include "flexform/execution.hpp"

namespace flexform {

// How many workers parallel_for uses for `count` tasks: size per-worker scratch space by this.
int worker_count(std::size_t count, const Execution& execution);

// Runs task(index, worker) for every index below count; worker 0 is the calling thread. Progress
// and cancelling happen between tasks, so one that may take over half a second must call
// checkpoint. If tasks throw, the exception of the lowest index is rethrown, whatever the thread
// count.
void parallel_for(std::size_t count, const Execution& execution,
                  const std::function<void(std::size_t index, int worker)>& task);

// parallel_for over shapes: std::invalid_argument from a task becomes a ShapeError with its index.
void for_each_shape(std::size_t count, const Execution& execution,
                    const std::function<void(std::size_t index, int worker)>& task);

// Within a task: reports progress if that is due, and throws if the loop is cancelled.
void checkpoint();

// Calls the progress callback now, and throws Cancelled if it says so.
void report_progress(const Execution& execution, std::size_t done, std::size_t total);

}  // namespace flexform
