#include "surfaces/codes/distance.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace flexform::surfaces {
namespace {

using Entries = std::vector<std::pair<int, double>>;

Index column_count(const SparseCodes& codes) { return static_cast<Index>(codes.starts.size()) - 1; }

// One term of eq. 21. row_in_b(row of a) applies the permutation.
template <class RowInB>
double column_distance(const SparseCodes& a, Index i, const SparseCodes& b, Index j,
                       const RowInB& row_in_b, Entries& entries) {
  entries.clear();
  for (auto k = a.starts[i]; k < a.starts[i + 1]; ++k) {
    entries.emplace_back(row_in_b(a.rows[k]), a.values[k]);
  }
  for (auto k = b.starts[j]; k < b.starts[j + 1]; ++k) {
    entries.emplace_back(b.rows[k], -b.values[k]);
  }
  std::sort(entries.begin(), entries.end());
  double squared = 0, difference = 0;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    difference += entries[k].second;
    if (k + 1 < entries.size() && entries[k + 1].first == entries[k].first) continue;
    squared += difference * difference;
    difference = 0;
  }
  return std::sqrt(squared);
}

void require_sound(const SparseCodes& codes) {
  const Index count = column_count(codes);
  const auto in_range = [count](int row) { return row >= 0 && row < count; };
  if (count < 1 || codes.first_copy.size() != count || codes.starts[0] != 0 ||
      !std::is_sorted(codes.starts.begin(), codes.starts.end()) ||
      codes.starts.back() != static_cast<std::int64_t>(codes.rows.size()) ||
      codes.rows.size() != codes.values.size() ||
      !std::all_of(codes.rows.begin(), codes.rows.end(), in_range)) {
    throw std::invalid_argument("the codes are malformed");
  }
}

void require_permutation(const Indices& target_of, Index count) {
  std::vector<char> taken(count, 0);
  const auto is_new = [&](int j) { return j >= 0 && j < count && !std::exchange(taken[j], 1); };
  if (target_of.size() != count || !std::all_of(target_of.begin(), target_of.end(), is_new)) {
    throw std::invalid_argument("the correspondence must list each vertex from 0 to " +
                                std::to_string(count - 1) + " exactly once");
  }
}

}  // namespace

void require_samples(int samples, int most) {
  if (samples >= kLeastComparedPoints && samples <= most) return;
  throw std::invalid_argument("samples must be from " + std::to_string(kLeastComparedPoints) +
                              " to " + std::to_string(most));
}

CodeDistance code_distance(const SparseCodes& a, const SparseCodes& b, const Indices& target_of) {
  require_sound(a);
  require_sound(b);
  const Index count = column_count(a);
  if (count != column_count(b)) {
    throw std::invalid_argument("eq. 21 needs equally many vertices, not " + std::to_string(count) +
                                " and " + std::to_string(column_count(b)));
  }
  if (a.options.model != b.options.model || a.options.penalty != b.options.penalty) {
    throw std::invalid_argument("the two codes must have the same model and penalty");
  }
  require_permutation(target_of, count);
  const auto row_in_b = [&](int row) {
    const int copy = b.first_copy[target_of[row]];
    return copy < 0 ? target_of[row] : copy;
  };
  CodeDistance result{0, Vector(count)};
  Entries entries;
  for (Index i = 0; i < count; ++i) {
    result.terms[i] = column_distance(a, i, b, target_of[i], row_in_b, entries);
    if (a.first_copy[i] == i || a.first_copy[i] < 0) result.distance += result.terms[i];
  }
  return result;
}

double permuted_distance(const SparseCodes& a, const SparseCodes& b, const Indices& target_of) {
  double sum = 0;
  Entries entries;
  for (Index i = 0; i < target_of.size(); ++i) {
    sum += column_distance(a, i, b, target_of[i], [&](int row) { return target_of[row]; }, entries);
  }
  return sum;
}

}  // namespace flexform::surfaces
