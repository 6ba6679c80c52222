// Whether this processor has the instructions that a file with no -m flags gives its native code.
#pragma once

#include "streamdsl/core/config.hpp"

namespace streamdsl::detail::cpu {

#if defined(__x86_64__) && !defined(_WIN32)
inline constexpr bool asks_for_avx2 = true;

STREAMDSL_DETAIL_COLD inline bool ask_for_avx2() {
  // Clang 14 has no name for F16C, which is bit 29.
  unsigned leaf = 1;
  unsigned features = 0;
  __asm__ volatile("cpuid" : "+a"(leaf), "+c"(features) : : "rbx", "rdx");
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (features >> 29 & 1) != 0;
}
#else
inline constexpr bool asks_for_avx2 = false;

inline bool ask_for_avx2() {
  return false;
}
#endif

// With FMA and F16C.
inline bool has_avx2() {
  static const bool answer = ask_for_avx2();
  return answer;
}

}  // namespace streamdsl::detail::cpu
