#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "curves/lattice/kernels/kernels.hpp"

#if defined(FLEXFORM_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace flexform::kernels {
namespace {

#if defined(FLEXFORM_X86) && defined(_MSC_VER)
// Both the processor and the operating system, which saves the registers, must support a set.
bool supports(unsigned feature_bits, unsigned register_bits) {
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  const bool can_ask_system = (basic[2] >> 27) & 1;
  return can_ask_system && (_xgetbv(0) & register_bits) == register_bits &&
         (extended[1] & feature_bits) == feature_bits;
}
bool has_avx2() { return supports(1u << 5, 0x6); }
bool has_avx512() { return supports(1u << 16 | 1u << 30, 0xe6); }
#elif defined(FLEXFORM_X86)
bool has_avx2() { return __builtin_cpu_supports("avx2"); }
bool has_avx512() {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
}
#endif

// From the narrowest to the widest.
std::vector<const Kernels*> runnable() {
  std::vector<const Kernels*> sets{&scalar};
#if defined(FLEXFORM_X86) || defined(FLEXFORM_ARM)
  sets.push_back(&baseline);
#endif
#ifdef FLEXFORM_X86
  if (has_avx2()) sets.push_back(&avx2);
  if (has_avx512()) sets.push_back(&avx512);
#endif
  return sets;
}

const Kernels& choose() {
  const char* forced = std::getenv("FLEXFORM_SIMD");
  if (!forced || !*forced) return *runnable().back();
  if (const Kernels* kernels = find(forced)) return *kernels;
  std::string names;
  for (const Kernels* kernels : runnable()) names += std::string(" ") + kernels->name;
  throw std::invalid_argument("FLEXFORM_SIMD is '" + std::string(forced) +
                              "', but this processor runs only:" + names);
}

}  // namespace

const Kernels* find(const char* name) {
  for (const Kernels* kernels : runnable()) {
    if (std::strcmp(kernels->name, name) == 0) return kernels;
  }
  return nullptr;
}

const Kernels& chosen() {
  static const Kernels& kernels = choose();
  return kernels;
}

}  // namespace flexform::kernels
