// Dispatch on the dimension, so that the plane and space get unrolled code.
#pragma once

#include <type_traits>

#include "flexform/matrix.hpp"

namespace flexform {

constexpr int kAny = Eigen::Dynamic;

// Calls `function` with n as a compile-time constant: 2, 3 or kAny.
template <class Function>
decltype(auto) with_dimension(Index n, Function&& function) {
  if (n == 2) return function(std::integral_constant<int, 2>{});
  if (n == 3) return function(std::integral_constant<int, 3>{});
  return function(std::integral_constant<int, kAny>{});
}

// n, as a constant where N is one.
template <int N>
constexpr int fixed_or(Index n) {
  return N == kAny ? static_cast<int>(n) : N;
}

}  // namespace flexform
