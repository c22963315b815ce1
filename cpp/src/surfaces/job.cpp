#include "surfaces/job.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <limits>

#include "flexform/error.hpp"
#include "flexform/memory.hpp"
#include "parallel.hpp"

namespace flexform::surfaces {

void Job::run(const Execution& execution, std::size_t total,
              const std::function<void(const Job&)>& work) {
  State state;
  const Job job(&state, worker_count(std::numeric_limits<std::size_t>::max(), execution));
  if (!execution.progress) return work(job);

  // With both policies, the work runs in get() if the system has no thread to give.
  auto result = std::async(std::launch::async | std::launch::deferred, [&] { work(job); });
  try {
    while (result.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
      report_progress(execution, std::min<std::size_t>(state.done, total), total);
    }
  } catch (...) {
    state.cancelled = true;
    result.wait();
    throw;
  }
  result.get();
}

void Job::check() const {
  if (state_->cancelled.load(std::memory_order_relaxed)) throw Cancelled();
}

int Job::workers(std::size_t count) const { return worker_count(count, {threads_, {}}); }

Job Job::share(std::size_t count) const { return {state_, threads_ / workers(count)}; }

void Job::for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const {
  parallel_for(count, {threads_, {}}, [&](std::size_t index, int worker) {
    check();
    task(index, worker);
  });
}

void Job::for_ranges(Index count, Index size,
                     const std::function<void(Index, Index, int)>& task) const {
  for_each((count + size - 1) / size, [&](std::size_t range, int worker) {
    const Index begin = static_cast<Index>(range) * size;
    task(begin, std::min(count, begin + size), worker);
  });
}

void Job::for_each_shape(std::size_t count,
                         const std::function<void(std::size_t, const Job&)>& task) const {
  flexform::for_each_shape(count, {threads_, {}}, [&](std::size_t index, int) {
    check();
    task(index, share(count));
    advance();
  });
}

Matrix pair_matrix(std::size_t rows, std::size_t columns, bool mirrored, const Execution& execution,
                   const std::function<double(std::size_t, std::size_t, const Job&)>& distance) {
  require_distance_matrix(rows, columns);
  Matrix result = Matrix::Zero(rows, columns);
  const std::size_t pairs = mirrored ? rows * (rows - 1) / 2 : rows * columns;
  // Long runs keep cheap pairs off the shared counter; short ones balance costly pairs.
  const Index run = std::clamp<Index>(pairs / 4096, 1, 1024);
  Job::run(execution, pairs, [&](const Job& job) {
    const Job each = job.share(pairs);
    job.for_ranges(result.size(), run, [&](Index begin, Index end, int) {
      std::size_t done = 0;
      for (Index entry = begin; entry < end; ++entry) {
        const std::size_t i = entry / columns, j = entry % columns;
        if (mirrored && i >= j) continue;
        result(i, j) = distance(i, j, each);
        if (mirrored) result(j, i) = result(i, j);
        ++done;
      }
      job.advance(done);
    });
  });
  return result;
}

}  // namespace flexform::surfaces
