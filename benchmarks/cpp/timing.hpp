#pragma once

#include <algorithm>
#include <ctime>

// Processor seconds of one call: the best of several batches, each at least `batch` seconds long.
// It stops early once the calls have taken a fifth of a second.
template <class Call>
double best_seconds(Call call, int rounds = 3, double batch = 0.02) {
  const auto now = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  double best = 1e30, total = 0;
  for (int round = 0; round < rounds && total < 0.2; ++round) {
    const double started = now();
    long count = 1;
    call();
    for (; now() - started < batch; count *= 2) {
      for (long i = 0; i < count; ++i) call();
    }
    const double elapsed = now() - started;
    best = std::min(best, elapsed / static_cast<double>(count));
    total += elapsed;
  }
  return best;
}
