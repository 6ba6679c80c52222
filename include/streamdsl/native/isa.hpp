// The instruction set that this file is compiled for, and its registers.
#pragma once

#include <cstdint>

#include "streamdsl/core/config.hpp"
#include "streamdsl/runtime/cpu/processor.hpp"

// Native code lives in an inline namespace with this name. Files built with different -m flags then share no
// template whose vectors differ in width.
#if defined(__AVX512F__) && defined(__AVX512DQ__)
#define STREAMDSL_DETAIL_ISA avx512
#define STREAMDSL_DETAIL_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define STREAMDSL_DETAIL_ISA avx2
#define STREAMDSL_DETAIL_VECTOR_BYTES 32
#elif defined(__x86_64__) && !defined(_WIN32) && !defined(STREAMDSL_NO_DISPATCH)
// The flags promise less than nearly every processor has. So native code alone takes AVX2, and runs only if it is
// there.
#define STREAMDSL_DETAIL_ISA avx2_if_present
#define STREAMDSL_DETAIL_VECTOR_BYTES 32
#define STREAMDSL_DETAIL_DISPATCHES
#elif defined(__SSE4_1__)
#define STREAMDSL_DETAIL_ISA sse4
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#elif defined(__SSE2__)
#define STREAMDSL_DETAIL_ISA sse2
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define STREAMDSL_DETAIL_ISA neon
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#else
#define STREAMDSL_DETAIL_ISA portable
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#endif

// Code with vectors stands between these two, as between the strict macros. The rest reaches it only through a
// KernelInfo or `native_or`, and no function of the runtime may be declared between them. A lambda there that takes
// vectors needs a default capture, or g++ makes it a plain function too, without AVX.
#if !defined(STREAMDSL_DETAIL_DISPATCHES)
#define STREAMDSL_DETAIL_BEGIN_NATIVE STREAMDSL_DETAIL_BEGIN_STRICT
#define STREAMDSL_DETAIL_END_NATIVE STREAMDSL_DETAIL_END_STRICT
#elif defined(__clang__)
#define STREAMDSL_DETAIL_BEGIN_NATIVE \
  _Pragma("clang attribute push(__attribute__((target(\"avx2,fma,f16c\"))), apply_to = function)")
#define STREAMDSL_DETAIL_END_NATIVE _Pragma("clang attribute pop")
#else
#define STREAMDSL_DETAIL_BEGIN_NATIVE \
  STREAMDSL_DETAIL_BEGIN_STRICT _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,f16c\")")
#define STREAMDSL_DETAIL_END_NATIVE _Pragma("GCC pop_options") STREAMDSL_DETAIL_END_STRICT
#endif

namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

#if defined(STREAMDSL_DETAIL_DISPATCHES)
inline constexpr bool dispatches = true;
#else
inline constexpr bool dispatches = false;
#endif

// A loop of native code, or what stands in for it on a processor that cannot run it.
template <auto Loop, decltype(Loop) StandIn>
auto native_or() {
  if constexpr (dispatches) {
    return has_avx2() ? Loop : StandIn;
  } else {
    return Loop;
  }
}

inline constexpr int vector_bytes = STREAMDSL_DETAIL_VECTOR_BYTES;
inline constexpr int lanes = vector_bytes / 4;

template <class T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

// One register.
template <class T>
using Native = typename VectorOf<T, vector_bytes>::Type;

// g++ 12 compiles vectors wider than a register badly, so 64-bit lanes take two by hand.
template <class T>
struct Halves {
  Native<T> low, high;
};

// Each lane is 0 or -1.
using Mask = Native<std::int32_t>;

// An 8- or 16-bit integer for each lane, side by side.
template <class T>
using Compact = typename VectorOf<T, lanes * sizeof(T)>::Type;

// The bits of two-byte floats.
using Shorts = Compact<std::uint16_t>;

// The numbers are those of x86's instructions.
enum class Rounding { down = 9, up = 10, toward_zero = 11 };

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
