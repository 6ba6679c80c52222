// Moves packs to and from memory laid out as on the host.
#pragma once

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/native/arithmetic.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

template <class T>
STREAMDSL_DETAIL_INLINE T load(const std::byte* from) {
  if constexpr (std::is_same_v<T, bool>) {
    return *from != std::byte{};
  } else {
    T value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
  }
}

template <class T>
STREAMDSL_DETAIL_INLINE void store(std::byte* to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

// The integer as which a small type moves.
template <class T>
using Moved =
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, std::conditional_t<NarrowFloat<T>, std::uint16_t, T>>;

// Asks for what a loop will read some trips after these bytes.
template <std::uint64_t Bytes = 1>
STREAMDSL_DETAIL_INLINE void prefetch_beyond(const std::byte* place) {
#pragma GCC unroll 8
  for (std::uint64_t offset = 0; offset < Bytes; offset += tuning::cache_line_bytes) {
    __builtin_prefetch(host_pointer<void>(host_address(place) + tuning::prefetch_bytes + offset));
  }
}

// Every other scalar. The second load starts one scalar early, so that it ends with the last one wanted.
template <class T, std::size_t... I>
STREAMDSL_DETAIL_INLINE Native<T> load_alternate(const std::byte* from, std::index_sequence<I...> /*lanes*/) {
  const auto low = load<Native<T>>(from);
  const auto high = load<Native<T>>(from + vector_bytes - sizeof(T));
  if constexpr (vector_bytes == 32 && sizeof(T) == 4) {
    // AVX2 is slow to cross the halves of a register, so that is done once.
    const auto pairs =
        __builtin_bit_cast(Native<double>, __builtin_shufflevector(low, high, 0, 2, 9, 11, 4, 6, 13, 15));
    return __builtin_bit_cast(Native<T>, __builtin_shufflevector(pairs, pairs, 0, 2, 1, 3));
  } else {
    return __builtin_shufflevector(low, high, (2 * I + (2 * I >= sizeof...(I) ? 1 : 0))...);
  }
}

// The lanes lie `Step` bytes apart.
template <class T, std::int64_t Step>
STREAMDSL_DETAIL_INLINE Pack<T> load_pack(const std::byte* from) {
  if constexpr (Step == sizeof(T) && Step < 4) {
    const Mask widened = spread<Moved<T>>(load<Compact<Moved<T>>>(from));
    return std::is_same_v<T, bool> ? Mask(widened != 0) : widened;
  } else if constexpr (Step == 4 && sizeof(T) == 4) {
    return load<Native<T>>(from);
  } else if constexpr (Step == 8 && sizeof(T) == 8) {
    return {load<Native<T>>(from), load<Native<T>>(from + vector_bytes)};
  } else if constexpr (Step == 8 && sizeof(T) == 4) {
    return load_alternate<T>(from, Lanes{});
  } else if constexpr (Step == 16 && sizeof(T) == 8) {
    return {load_alternate<T>(from, HalfLanes{}), load_alternate<T>(from + 2 * vector_bytes, HalfLanes{})};
  } else if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    // g++ 12 would piece integers together in memory, and stall on reading them back.
    return __builtin_bit_cast(Pack<T>, load_pack<float, Step>(from));
  } else {
    return make_pack<T>([from](int lane) { return load<T>(from + lane * Step); });
  }
}

template <class T, std::int64_t Step>
STREAMDSL_DETAIL_INLINE void store_pack(std::byte* to, const Pack<T>& pack) {
  if constexpr (Step == sizeof(T) && Step < 4) {
    store(to, squeeze<Moved<T>>(std::is_same_v<T, bool> ? pack & 1 : pack));
  } else if constexpr (Step == 4 && sizeof(T) == 4) {
    store(to, pack);
  } else if constexpr (Step == 8 && sizeof(T) == 8) {
    store(to, pack.low);
    store(to + vector_bytes, pack.high);
  } else {
    const Pack<T> copy = pack;  // Indexing by a variable keeps it in memory, which the original need not be.
    for (int lane = 0; lane < lanes; ++lane) {
      store(to + lane * Step, lane_of<T>(copy, lane));
    }
  }
}

// Byte offsets from one base.
using Offsets = Pack<std::int64_t>;

template <class T>
STREAMDSL_DETAIL_INLINE Pack<T> gather(const std::byte* base, Offsets offsets) {
  return make_pack<T>([&](int lane) { return load<T>(base + lane_of<std::int64_t>(offsets, lane)); });
}

template <class T>
void scatter(std::byte* base, Offsets offsets, Pack<T> values, Mask mask) {
  for (unsigned rest = Intrinsics::lane_bits(mask); rest != 0; rest &= rest - 1) {
    const int lane = __builtin_ctz(rest);
    store(base + lane_of<std::int64_t>(offsets, lane), lane_of<T>(values, lane));
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
