// The surface code's view of core/job.hpp.
#pragma once

#include "core/job.hpp"
#include "core/pair_matrix.hpp"

namespace flexform::surfaces {

class Job {
 public:
  static void run(const Execution& execution, std::size_t total,
                  const std::function<void(const Job&)>& work) {
    const flexform::Job job(execution, total);
    work({});
  }
  void check() const { checkpoint(); }
  void advance(std::size_t steps = 1) const { flexform::advance(steps); }
  int workers(std::size_t count) const { return serial_ ? 1 : worker_count(count); }
  void for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const {
    const OneThread one(serial_);
    parallel_for(count, task);
  }
  void for_ranges(Index count, Index size,
                  const std::function<void(Index, Index, int)>& task) const {
    const OneThread one(serial_);
    parallel_ranges(count, size, task);
  }
  void for_each_shape(std::size_t count,
                      const std::function<void(std::size_t, const Job&)>& task) const {
    flexform::for_each_shape(count, [&](std::size_t index, int) { task(index, {}); });
  }
  Job share(std::size_t) const { return {}; }
  Job serial() const { return {true}; }

  bool serial_ = false;
};

inline Matrix pair_matrix(
    std::size_t rows, std::size_t columns, bool triangle, const Execution& execution,
    const std::function<double(std::size_t, std::size_t, const Job&)>& distance) {
  return flexform::pair_matrix({rows, columns, triangle}, execution, [&] {
    return [&](std::size_t i, std::size_t j) { return distance(i, j, {}); };
  });
}

}  // namespace flexform::surfaces
