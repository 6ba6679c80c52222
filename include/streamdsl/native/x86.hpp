// The intrinsics of SSE and AVX.
#pragma once

#include <cstddef>

#include "streamdsl/native/isa.hpp"

#if defined(__SSE2__)

// <immintrin.h> would add a second to every file, so g++ gets the builtins behind it.
#if STREAMDSL_DETAIL_VECTOR_BYTES >= 32 && defined(__clang__)
#include <immintrin.h>
#endif

#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
#if defined(__clang__)
#define STREAMDSL_DETAIL_X86(name) _mm512_##name
#else
// Each has a mask of all the lanes, and 4 for the current rounding mode.
#define STREAMDSL_DETAIL_X86(name) STREAMDSL_DETAIL_AVX_##name
#define STREAMDSL_DETAIL_AVX_sqrt_ps(a) __builtin_ia32_sqrtps512_mask(a, a, -1, 4)
#define STREAMDSL_DETAIL_AVX_sqrt_pd(a) __builtin_ia32_sqrtpd512_mask(a, a, -1, 4)
#define STREAMDSL_DETAIL_AVX_fmadd_ps(a, b, c) __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4)
#define STREAMDSL_DETAIL_AVX_fmadd_pd(a, b, c) __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xff, 4)
#define STREAMDSL_DETAIL_AVX_cvtph_ps(a) __builtin_ia32_vcvtph2ps512_mask(a, Native<float>{}, -1, 4)
#define STREAMDSL_DETAIL_AVX_cvtps_ph(a, mode) __builtin_ia32_vcvtps2ph512_mask(a, mode, HalfRegister{}, -1)
#define STREAMDSL_DETAIL_AVX_roundscale_ps(a, mode) __builtin_ia32_rndscaleps_mask(a, mode, a, -1, 4)
#define STREAMDSL_DETAIL_AVX_roundscale_pd(a, mode) __builtin_ia32_rndscalepd_mask(a, mode, a, -1, 4)
#define STREAMDSL_DETAIL_AVX_widen(kind, Lane, a) __builtin_ia32_pmov##kind##512_mask(a, Native<Lane>{}, -1)
#define STREAMDSL_DETAIL_AVX_multiply(kind, a, b) __builtin_ia32_pmul##kind##512_mask(a, b, Native<long long>{}, -1)
#endif
#elif STREAMDSL_DETAIL_VECTOR_BYTES >= 32
#if defined(__clang__)
#define STREAMDSL_DETAIL_X86(name) _mm256_##name
#else
#define STREAMDSL_DETAIL_X86(name) STREAMDSL_DETAIL_AVX_##name
#define STREAMDSL_DETAIL_AVX_movemask_ps __builtin_ia32_movmskps256
#define STREAMDSL_DETAIL_AVX_sqrt_ps __builtin_ia32_sqrtps256
#define STREAMDSL_DETAIL_AVX_sqrt_pd __builtin_ia32_sqrtpd256
#define STREAMDSL_DETAIL_AVX_fmadd_ps __builtin_ia32_vfmaddps256
#define STREAMDSL_DETAIL_AVX_fmadd_pd __builtin_ia32_vfmaddpd256
#define STREAMDSL_DETAIL_AVX_cvtph_ps __builtin_ia32_vcvtph2ps256
#define STREAMDSL_DETAIL_AVX_cvtps_ph __builtin_ia32_vcvtps2ph256
#define STREAMDSL_DETAIL_AVX_round_ps __builtin_ia32_roundps256
#define STREAMDSL_DETAIL_AVX_round_pd __builtin_ia32_roundpd256
#define STREAMDSL_DETAIL_AVX_widen(kind, Lane, a) __builtin_ia32_pmov##kind##256(a)
#define STREAMDSL_DETAIL_AVX_multiply(kind, a, b) __builtin_ia32_pmul##kind##256(a, b)
#endif
#elif defined(__SSE4_1__)
#include <smmintrin.h>
#define STREAMDSL_DETAIL_X86(name) _mm_##name
#else
#include <emmintrin.h>
#define STREAMDSL_DETAIL_X86(name) _mm_##name
#endif

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

struct Intrinsics {
  STREAMDSL_DETAIL_INLINE static unsigned lane_bits(Mask mask) {
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
    return __builtin_ia32_cvtd2mask512(mask);
#else
    return static_cast<unsigned>(STREAMDSL_DETAIL_X86(movemask_ps)(__builtin_bit_cast(Native<float>, mask)));
#endif
  }

  STREAMDSL_DETAIL_INLINE static Native<float> sqrt(Native<float> a) {
    return STREAMDSL_DETAIL_X86(sqrt_ps)(a);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> sqrt(Native<double> a) {
    return STREAMDSL_DETAIL_X86(sqrt_pd)(a);
  }

#if (defined(__FMA__) && defined(__AVX2__)) || defined(STREAMDSL_DETAIL_DISPATCHES) || \
    STREAMDSL_DETAIL_VECTOR_BYTES == 64
  STREAMDSL_DETAIL_INLINE static Native<float> fma(Native<float> a, Native<float> b, Native<float> c) {
    return STREAMDSL_DETAIL_X86(fmadd_ps)(a, b, c);
  }
  STREAMDSL_DETAIL_INLINE static Native<double> fma(Native<double> a, Native<double> b, Native<double> c) {
    return STREAMDSL_DETAIL_X86(fmadd_pd)(a, b, c);
  }
#endif

#if defined(__clang__)
  using HalfRegister = VectorOf<long long, 2 * lanes>::Type;
#else
  using HalfRegister = VectorOf<short, 2 * lanes>::Type;
  using Bytes = VectorOf<char, 16>::Type;
#endif

#if !defined(__clang__) && STREAMDSL_DETAIL_VECTOR_BYTES >= 32
  // g++ 12 takes several instructions for the general form of these, and for bytes it goes lane by lane.
  template <class T>
  STREAMDSL_DETAIL_INLINE static Mask spread(Compact<T> a) {
    if constexpr (sizeof(T) == 2) {
      const auto shorts = __builtin_bit_cast(HalfRegister, a);
      return T(-1) < 0 ? STREAMDSL_DETAIL_X86(widen)(sxwd, int, shorts)
                       : STREAMDSL_DETAIL_X86(widen)(zxwd, int, shorts);
    } else {
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
      const auto bytes = __builtin_bit_cast(Bytes, a);
#else
      const auto bytes = __builtin_bit_cast(Bytes, VectorOf<long long, 16>::Type{__builtin_bit_cast(long long, a), 0});
#endif
      return T(-1) < 0 ? STREAMDSL_DETAIL_X86(widen)(sxbd, int, bytes) : STREAMDSL_DETAIL_X86(widen)(zxbd, int, bytes);
    }
  }

#if STREAMDSL_DETAIL_VECTOR_BYTES == 32 || defined(__AVX512BW__)
  template <class T>
  STREAMDSL_DETAIL_INLINE static Native<short> spread_bytes(typename VectorOf<T, vector_bytes / 2>::Type a) {
    const auto bytes = __builtin_bit_cast(VectorOf<char, vector_bytes / 2>::Type, a);
    return T(-1) < 0 ? STREAMDSL_DETAIL_X86(widen)(sxbw, short, bytes)
                     : STREAMDSL_DETAIL_X86(widen)(zxbw, short, bytes);
  }
#endif

  template <class T>
  STREAMDSL_DETAIL_INLINE static Compact<T> squeeze(Mask a) {
#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
    if constexpr (sizeof(T) == 2) {
      return __builtin_bit_cast(Compact<T>, __builtin_ia32_pmovdw512_mask(a, HalfRegister{}, -1));
    } else {
      return __builtin_bit_cast(Compact<T>, __builtin_ia32_pmovdb512_mask(a, Bytes{}, -1));
    }
#else
    // Each half of the register gathers its own bytes first.
    constexpr long long wanted = sizeof(T) == 2 ? 0x0d0c090805040100 : 0x0c0804000c080400;
    const auto gathered = __builtin_ia32_pshufb256(__builtin_bit_cast(Native<char>, a),
                                                   __builtin_bit_cast(Native<char>, wanted + Native<long long>{}));
    if constexpr (sizeof(T) == 2) {
      const auto pairs = __builtin_bit_cast(Native<long long>, gathered);
      return __builtin_bit_cast(Compact<T>, __builtin_shufflevector(pairs, pairs, 0, 2));
    } else {
      const Mask joined = __builtin_ia32_permvarsi256(__builtin_bit_cast(Mask, gathered), Mask{0, 4});
      return __builtin_bit_cast(Compact<T>, __builtin_bit_cast(Native<long long>, joined)[0]);
    }
#endif
  }

  // Each product takes two lanes, so the even lanes go apart from the odd ones.
  template <class Vector>
  STREAMDSL_DETAIL_INLINE static Vector multiply_high(Vector a, Vector b) {
    using Pairs = Native<unsigned long long>;
    const auto products = [&](Pairs x, Pairs y) {
      const auto left = __builtin_bit_cast(Mask, x);
      const auto right = __builtin_bit_cast(Mask, y);
      return __builtin_bit_cast(Pairs, __is_same(Vector, Mask) ? STREAMDSL_DETAIL_X86(multiply)(dq, left, right)
                                                               : STREAMDSL_DETAIL_X86(multiply)(udq, left, right));
    };
    const auto x = __builtin_bit_cast(Pairs, a);
    const auto y = __builtin_bit_cast(Pairs, b);
    return __builtin_bit_cast(Vector, products(x, y) >> 32 | (products(x >> 32, y >> 32) & ~0xffffffffULL));
  }
#endif

#if STREAMDSL_DETAIL_VECTOR_BYTES >= 32
  // Compilers emit it only for a -march that names one processor. Those with AVX2 that lack it ignore it.
  STREAMDSL_DETAIL_INLINE static void claim_line(const std::byte* place) {
    __asm__("prefetchw %0" : : "m"(*place));
  }
#endif

#if (defined(__F16C__) && defined(__AVX2__)) || defined(STREAMDSL_DETAIL_DISPATCHES) || \
    STREAMDSL_DETAIL_VECTOR_BYTES == 64
  STREAMDSL_DETAIL_INLINE static Native<float> from_halves(Shorts a) {
    return STREAMDSL_DETAIL_X86(cvtph_ps)(__builtin_bit_cast(HalfRegister, a));
  }
  // Mode 0 rounds to nearest, whatever the thread's own mode is.
  STREAMDSL_DETAIL_INLINE static Shorts to_halves(Native<float> a) {
    return __builtin_bit_cast(Shorts, STREAMDSL_DETAIL_X86(cvtps_ph)(a, 0));
  }
#endif

#if STREAMDSL_DETAIL_VECTOR_BYTES == 64
  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<float> round(Native<float> a) {
    return STREAMDSL_DETAIL_X86(roundscale_ps)(a, static_cast<int>(Mode));
  }
  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<double> round(Native<double> a) {
    return STREAMDSL_DETAIL_X86(roundscale_pd)(a, static_cast<int>(Mode));
  }
#elif STREAMDSL_DETAIL_VECTOR_BYTES == 32 || defined(__SSE4_1__)
  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<float> round(Native<float> a) {
    return STREAMDSL_DETAIL_X86(round_ps)(a, static_cast<int>(Mode));
  }
  template <Rounding Mode>
  STREAMDSL_DETAIL_INLINE static Native<double> round(Native<double> a) {
    return STREAMDSL_DETAIL_X86(round_pd)(a, static_cast<int>(Mode));
  }
#endif
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE

#undef STREAMDSL_DETAIL_X86

#endif
