// The instruction set that this file is compiled for, and the few operations that need its intrinsics.
#pragma once

#include <cstdint>

#include "streamdsl/core/config.hpp"

// Native code lives in an inline namespace with this name. Files built with different -m flags then share no
// template whose vectors differ in width.
#if defined(__AVX512F__) && defined(__AVX512DQ__)
#include <immintrin.h>
#define STREAMDSL_DETAIL_ISA avx512
#define STREAMDSL_DETAIL_VECTOR_BYTES 64
#define STREAMDSL_DETAIL_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define STREAMDSL_DETAIL_ISA avx2
#define STREAMDSL_DETAIL_VECTOR_BYTES 32
// <immintrin.h> would add most of a second to every file, so g++ gets the builtins behind it.
#if defined(__clang__)
#include <immintrin.h>
#define STREAMDSL_DETAIL_X86(name) _mm256_##name
#else
#define STREAMDSL_DETAIL_X86(name) STREAMDSL_DETAIL_AVX_##name
#define STREAMDSL_DETAIL_AVX_movemask_ps __builtin_ia32_movmskps256
#define STREAMDSL_DETAIL_AVX_sqrt_ps __builtin_ia32_sqrtps256
#define STREAMDSL_DETAIL_AVX_sqrt_pd __builtin_ia32_sqrtpd256
#define STREAMDSL_DETAIL_AVX_fmadd_ps __builtin_ia32_vfmaddps256
#define STREAMDSL_DETAIL_AVX_fmadd_pd __builtin_ia32_vfmaddpd256
#define STREAMDSL_DETAIL_AVX_round_ps __builtin_ia32_roundps256
#define STREAMDSL_DETAIL_AVX_round_pd __builtin_ia32_roundpd256
#endif
#elif defined(__SSE4_1__)
#include <smmintrin.h>
#define STREAMDSL_DETAIL_ISA sse4
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#define STREAMDSL_DETAIL_X86(name) _mm_##name
#elif defined(__SSE2__)
#include <emmintrin.h>
#define STREAMDSL_DETAIL_ISA sse2
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#define STREAMDSL_DETAIL_X86(name) _mm_##name
#else
#define STREAMDSL_DETAIL_ISA portable
#define STREAMDSL_DETAIL_VECTOR_BYTES 16
#endif

STREAMDSL_DETAIL_BEGIN_STRICT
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

// Each lane is 0 or -1.
using Mask = Native<std::int32_t>;

// A bit for each lane that is set.
STREAMDSL_DETAIL_INLINE unsigned lane_bits(Mask mask) {
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
  return _mm512_movepi32_mask(__builtin_bit_cast(__m512i, mask));
#elif defined(STREAMDSL_DETAIL_X86)
  return static_cast<unsigned>(STREAMDSL_DETAIL_X86(movemask_ps)(__builtin_bit_cast(Native<float>, mask)));
#else
  return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

// An overload is declared only where the instruction exists. Without it, the operation is done lane by lane.
struct Intrinsics {
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
  // The masked forms, since g++ 12 warns of an uninitialised operand in the plain ones.
  STREAMDSL_DETAIL_INLINE static Native<float> sqrt(Native<float> a) {
    return _mm512_maskz_sqrt_ps(0xffff, a);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> sqrt(Native<double> a) {
    return _mm512_maskz_sqrt_pd(0xff, a);
  }
#elif defined(STREAMDSL_DETAIL_X86)
  STREAMDSL_DETAIL_INLINE static Native<float> sqrt(Native<float> a) {
    return STREAMDSL_DETAIL_X86(sqrt_ps)(a);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> sqrt(Native<double> a) {
    return STREAMDSL_DETAIL_X86(sqrt_pd)(a);
  }
#endif

#if (defined(__FMA__) && defined(__AVX2__)) || STREAMDSL_DETAIL_VECTOR_BYTES == 64
  STREAMDSL_DETAIL_INLINE static Native<float> fma(Native<float> a, Native<float> b, Native<float> c) {
    return STREAMDSL_DETAIL_X86(fmadd_ps)(a, b, c);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> fma(Native<double> a, Native<double> b, Native<double> c) {
    return STREAMDSL_DETAIL_X86(fmadd_pd)(a, b, c);
  }
#endif

  // The mode is 9 for floor, 10 for ceil and 11 for trunc.
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
  template <int Mode>
  STREAMDSL_DETAIL_INLINE static Native<float> round(Native<float> a) {
    return _mm512_maskz_roundscale_ps(0xffff, a, Mode);
  }
  template <int Mode>
  STREAMDSL_DETAIL_INLINE static Native<double> round(Native<double> a) {
    return _mm512_maskz_roundscale_pd(0xff, a, Mode);
  }
#elif defined(__SSE4_1__)
  template <int Mode>
  STREAMDSL_DETAIL_INLINE static Native<float> round(Native<float> a) {
    return STREAMDSL_DETAIL_X86(round_ps)(a, Mode);
  }
  template <int Mode>
  STREAMDSL_DETAIL_INLINE static Native<double> round(Native<double> a) {
    return STREAMDSL_DETAIL_X86(round_pd)(a, Mode);
  }
#endif
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT

#undef STREAMDSL_DETAIL_VECTOR_BYTES
#undef STREAMDSL_DETAIL_X86
