// Work on one large mesh takes seconds, so it must be cancellable from within a task.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "flexform/execution.hpp"
#include "flexform/matrix.hpp"

namespace flexform::surfaces {

// What running work knows of its caller. Every member may be called from any thread.
class Job {
 public:
  // Runs `work` beside the calling thread, which reports the progress towards `total`.
  static void run(const Execution& execution, std::size_t total,
                  const std::function<void(const Job&)>& work);

  // Throws Cancelled if the caller has asked to stop.
  void check() const;
  void advance(std::size_t steps = 1) const { state_->done += steps; }

  int workers(std::size_t count) const;
  void for_each(std::size_t count, const std::function<void(std::size_t, int worker)>& task) const;
  // Consecutive ranges of `size` items, whatever the thread count.
  void for_ranges(Index count, Index size,
                  const std::function<void(Index begin, Index end, int worker)>& task) const;
  // Each shape gets a share of the threads, and its errors become ShapeErrors.
  void for_each_shape(std::size_t count,
                      const std::function<void(std::size_t, const Job&)>& task) const;

  // The job for one of `count` tasks that run side by side.
  Job share(std::size_t count) const;
  Job serial() const { return {state_, 1}; }

 private:
  struct State {
    std::atomic<bool> cancelled{false};
    std::atomic<std::size_t> done{0};
  };
  Job(State* state, int threads) : state_(state), threads_(threads) {}

  State* state_;
  int threads_;
};

// The matrix of distance(i, j, job). With `mirrored`, only the pairs i < j are computed.
Matrix pair_matrix(std::size_t rows, std::size_t columns, bool mirrored, const Execution& execution,
                   const std::function<double(std::size_t, std::size_t, const Job&)>& distance);

}  // namespace flexform::surfaces
