// Converts packs of two-byte floats, whose lanes hold their bits, to and from packs of floats.
#pragma once

#include "streamdsl/native/narrow.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <NarrowFloat T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Pack<float> widen_halves(Pack<T> a) {
  if constexpr (std::same_as<T, half> && requires { Set::from_halves(Shorts{}); }) {
    return Set::from_halves(squeeze<std::uint16_t>(a));
  } else {
    auto bits = __builtin_bit_cast(Pack<std::uint32_t>, a);
    Encoding<T>::template widen<Pack<float>>(bits);
    return __builtin_bit_cast(Pack<float>, bits);
  }
}

template <NarrowFloat T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Pack<T> round_to_halves(Pack<float> a) {
  if constexpr (std::same_as<T, half> && requires { Set::to_halves(a); }) {
    return spread<std::uint16_t>(Set::to_halves(a));
  } else {
    auto bits = __builtin_bit_cast(Pack<std::uint32_t>, a);
    Encoding<T>::template round<Pack<float>>(bits);
    return __builtin_bit_cast(Pack<T>, bits);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
