// The instruction set that this file is compiled for, and its registers.
#pragma once

#include <cstdint>

#include "streamdsl/core/config.hpp"

// Native code lives in an inline namespace with this name. Files built with different -m flags then share no
// template whose vectors differ in width.
#if defined(__AVX512F__) && defined(__AVX512DQ__)
#define STREAMDSL_DETAIL_ISA avx512
#define STREAMDSL_DETAIL_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define STREAMDSL_DETAIL_ISA avx2
#define STREAMDSL_DETAIL_VECTOR_BYTES 32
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

namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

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
