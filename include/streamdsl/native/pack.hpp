// One value for each of the instances that run together.
#pragma once

#include "streamdsl/core/scalar.hpp"
#include "streamdsl/native/intrinsics.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// A small integer is held as an int32, a bool as a mask, and a half type as its bits.
template <class T>
using Lane = std::conditional_t<(sizeof(T) < 4), std::int32_t, T>;

template <class T>
using Pack = std::conditional_t<sizeof(T) == 8, Halves<Lane<T>>, Native<Lane<T>>>;

using Lanes = std::make_index_sequence<lanes>;
using HalfLanes = std::make_index_sequence<lanes / 2>;

STREAMDSL_DETAIL_INLINE bool any(Mask mask) {
  return Intrinsics::lane_bits(mask) != 0;
}
STREAMDSL_DETAIL_INLINE bool all(Mask mask) {
  return Intrinsics::lane_bits(mask) == (1U << lanes) - 1;
}

template <std::size_t... I>
STREAMDSL_DETAIL_INLINE Mask lane_numbers(std::index_sequence<I...> /*lanes*/) {
  return Mask{I...};
}

STREAMDSL_DETAIL_INLINE Mask first_lanes(std::int32_t count) {
  return lane_numbers(Lanes{}) < count;
}

template <class T>
STREAMDSL_DETAIL_INLINE Lane<T> to_lane(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return -std::int32_t{value};
  } else if constexpr (NarrowFloat<T>) {
    return __builtin_bit_cast(std::uint16_t, value);
  } else {
    return value;
  }
}

template <class T>
STREAMDSL_DETAIL_INLINE T from_lane(Lane<T> value) {
  if constexpr (NarrowFloat<T>) {
    return __builtin_bit_cast(T, static_cast<std::uint16_t>(value));
  } else {
    return static_cast<T>(value);
  }
}

// Subtracting zero keeps the sign of a zero, which adding would not.
template <class T>
STREAMDSL_DETAIL_INLINE Pack<T> splat(T value) {
  const Native<Lane<T>> vector = to_lane(value) - Native<Lane<T>>{};
  if constexpr (sizeof(T) == 8) {
    return {vector, vector};
  } else {
    return vector;
  }
}

// `first`, and one more in each next lane.
template <class T>
STREAMDSL_DETAIL_INLINE Pack<T> count_from(T first) {
  return __builtin_bit_cast(
      Pack<T>, __builtin_bit_cast(Native<std::uint32_t>, lane_numbers(Lanes{})) + static_cast<std::uint32_t>(first));
}

template <class T>
STREAMDSL_DETAIL_INLINE T lane_of(const Pack<T>& pack, int lane) {
  if constexpr (sizeof(T) == 8) {
    return lane < lanes / 2 ? pack.low[lane] : pack.high[lane - lanes / 2];
  } else {
    return from_lane<T>(pack[lane]);
  }
}

template <class T, class Make, std::size_t... I>
STREAMDSL_DETAIL_INLINE Native<Lane<T>> make_register(const Make& make, int first,
                                                      std::index_sequence<I...> /*lanes*/) {
  return Native<Lane<T>>{to_lane<T>(make(first + int{I}))...};
}

// Calls `make(lane)` for each lane, in order.
template <class T, class Make>
STREAMDSL_DETAIL_INLINE Pack<T> make_pack(const Make& make) {
  if constexpr (sizeof(T) == 8) {
    return {make_register<T>(make, 0, HalfLanes{}), make_register<T>(make, lanes / 2, HalfLanes{})};
  } else {
    return make_register<T>(make, 0, Lanes{});
  }
}

template <class To, class Set = Intrinsics, class From>
STREAMDSL_DETAIL_INLINE Halves<To> widen(From a) {
  if constexpr (requires { Set::widen(a); }) {
    const auto exact = Set::widen(a);
    return {__builtin_convertvector(exact.low, Native<To>), __builtin_convertvector(exact.high, Native<To>)};
  } else {
    // g++ 12 takes five instructions to convert half a register, but one for each half of a whole one.
    return __builtin_bit_cast(Halves<To>, __builtin_convertvector(a, typename VectorOf<To, 2 * vector_bytes>::Type));
  }
}

template <class To, class From, std::size_t... I>
STREAMDSL_DETAIL_INLINE Native<To> narrow(From low, From high, std::index_sequence<I...> /*lanes*/) {
  if constexpr (std::is_integral_v<To> && std::is_integral_v<std::remove_cvref_t<decltype(low[0])>>) {
    return __builtin_shufflevector(__builtin_bit_cast(Native<To>, low), __builtin_bit_cast(Native<To>, high),
                                   (2 * I)...);
  } else {
    using Half = typename VectorOf<To, vector_bytes / 2>::Type;
    return __builtin_shufflevector(__builtin_convertvector(low, Half), __builtin_convertvector(high, Half), I...);
  }
}

// Testing the sign lets x86 blend with no comparison.
template <class T>
STREAMDSL_DETAIL_INLINE Pack<T> select(Mask mask, const Pack<T>& yes, const Pack<T>& no) {
  if constexpr (sizeof(T) == 8) {
    const Halves<std::int64_t> wide = widen<std::int64_t>(mask);
    return {wide.low < 0 ? yes.low : no.low, wide.high < 0 ? yes.high : no.high};
  } else {
    return mask < 0 ? yes : no;
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
