// Stands in for the compiler's header: the same names, in SIMDe's portable C.
#pragma once

#include <simde/x86/avx512.h>

#include <cstdint>

#ifndef _mm512_cvtepi32_ps  // SIMDe 0.7 lacks it
inline __m512 _mm512_cvtepi32_ps(__m512i integers) {
  std::int32_t from[16];
  float to[16];
  _mm512_storeu_si512(from, integers);
  for (int lane = 0; lane < 16; ++lane) to[lane] = static_cast<float>(from[lane]);
  return _mm512_loadu_ps(to);
}
#endif
