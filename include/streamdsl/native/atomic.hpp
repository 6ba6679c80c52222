// Atomic updates, one lane at a time.
#pragma once

#include "streamdsl/native/memory.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// It is exactly as wide, so that an update touches no neighbour.
template <class T>
STREAMDSL_DETAIL_INLINE Unsigned<sizeof(T)> to_word(T value) {
  return __builtin_bit_cast(Unsigned<sizeof(T)>, value);
}

template <ir::Atomic kind, class T>
STREAMDSL_DETAIL_INLINE T updated(T old, T value, T expected) {
  if constexpr (kind == ir::Atomic::exchange) {
    return value;
  } else if constexpr (kind == ir::Atomic::compare_exchange) {
    return to_word(old) == to_word(expected) ? value : old;
  } else {
    return static_cast<T>(ir::compute<row_of(kind).op, Computed<T>>(old, value));
  }
}

// A group runs on one thread, so its shared arrays are not `Contended`.
template <ir::Atomic kind, bool Contended, class T>
STREAMDSL_DETAIL_INLINE T update(std::byte* place, T value, T expected) {
  auto* const word = reinterpret_cast<Unsigned<sizeof(T)>*>(place);
  if constexpr (!Contended) {
    const T old = load<T>(place);
    store(place, updated<kind>(old, value, expected));
    return old;
  } else if constexpr (kind == ir::Atomic::add && std::integral<T>) {
    return static_cast<T>(__atomic_fetch_add(word, to_word(value), __ATOMIC_RELAXED));
  } else {
    Unsigned<sizeof(T)> seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (true) {
      const T old = load<T>(reinterpret_cast<const std::byte*>(&seen));
      const Unsigned<sizeof(T)> next = to_word(updated<kind>(old, value, expected));
      // A sum mostly changes, and a test for that would be mispredicted wherever some values are zero.
      if ((kind != ir::Atomic::add && next == seen) ||
          __atomic_compare_exchange_n(word, &seen, next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        return old;
      }
    }
  }
}

template <ir::Atomic kind, bool Contended, class T, class Set = Intrinsics>
Pack<T> update_lanes(std::byte* base, Offsets offsets, Pack<T> values, Pack<T> expected, Mask mask) {
  T old[lanes] = {};
  // An atomic holds up all later loads, so the lanes' cache misses would come one after another.
  if constexpr (Contended && requires { Set::claim_line(base); }) {
    for (unsigned rest = Intrinsics::lane_bits(mask); rest != 0; rest &= rest - 1) {
      Set::claim_line(base + lane_of<std::int64_t>(offsets, __builtin_ctz(rest)));
    }
  }
  for (unsigned rest = Intrinsics::lane_bits(mask); rest != 0; rest &= rest - 1) {
    const int lane = __builtin_ctz(rest);
    old[lane] = update<kind, Contended, T>(base + lane_of<std::int64_t>(offsets, lane), lane_of<T>(values, lane),
                                           lane_of<T>(expected, lane));
  }
  return load_pack<T, sizeof(T)>(reinterpret_cast<const std::byte*>(old));
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
