// Between 8- and 16-bit values as they lie in memory, and a wider lane for each.
#pragma once

#include "streamdsl/native/pack.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <class T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Mask spread(Compact<T> a) {
  if constexpr (requires { Set::template spread<T>(a); }) {
    return Set::template spread<T>(a);
  } else {
    return __builtin_convertvector(a, Mask);
  }
}

// Into lanes of 16 bits.
template <class T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Native<short> spread_bytes(typename VectorOf<T, vector_bytes / 2>::Type a) {
  if constexpr (requires { Set::template spread_bytes<T>(a); }) {
    return Set::template spread_bytes<T>(a);
  } else {
    return __builtin_convertvector(a, Native<short>);
  }
}

// Each lane holds a value of T.
template <class T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Compact<T> squeeze(Mask a) {
  if constexpr (requires { Set::template squeeze<T>(a); }) {
    return Set::template squeeze<T>(a);
  } else {
    return __builtin_convertvector(a, Compact<T>);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
