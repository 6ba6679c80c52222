// Moves packs to and from memory laid out as on the host.
#pragma once

#include "streamdsl/native/arithmetic.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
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

// A pack of a small type as it lies in memory.
template <class T>
using Compact =
    typename VectorOf<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>, lanes * sizeof(T)>::Type;

// Every other scalar. The second load starts one scalar early, so that it ends with the last one wanted.
template <class T, std::size_t... I>
STREAMDSL_DETAIL_INLINE Native<T> load_alternate(const std::byte* from, std::index_sequence<I...> /*lanes*/) {
  return __builtin_shufflevector(load<Native<T>>(from), load<Native<T>>(from + vector_bytes - sizeof(T)),
                                 (2 * I + (2 * I >= sizeof...(I) ? 1 : 0))...);
}

// The lanes lie `Step` bytes apart.
template <class T, std::int64_t Step>
STREAMDSL_DETAIL_INLINE Pack<T> load_pack(const std::byte* from) {
  if constexpr (NarrowFloat<T> && Step == 2) {
    return spread(load<Shorts>(from));
  } else if constexpr (Step == 4 && sizeof(T) == 4) {
    return load<Native<T>>(from);
  } else if constexpr (Step == 8 && sizeof(T) == 8) {
    return {load<Native<T>>(from), load<Native<T>>(from + vector_bytes)};
  } else if constexpr (Step == 8 && sizeof(T) == 4) {
    return load_alternate<T>(from, Lanes{});
  } else if constexpr (Step == 16 && sizeof(T) == 8) {
    return {load_alternate<T>(from, HalfLanes{}), load_alternate<T>(from + 2 * vector_bytes, HalfLanes{})};
  } else if constexpr (Step == sizeof(T) && std::is_integral_v<T>) {
    const Mask widened = __builtin_convertvector(load<Compact<T>>(from), Mask);
    return std::is_same_v<T, bool> ? Mask(widened != 0) : widened;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    // g++ 12 would piece integers together in memory, and stall on reading them back.
    return __builtin_bit_cast(Pack<T>, load_pack<float, Step>(from));
  } else {
    return make_pack<T>([from](int lane) { return load<T>(from + lane * Step); });
  }
}

template <class T, std::int64_t Step>
STREAMDSL_DETAIL_INLINE void store_pack(std::byte* to, const Pack<T>& pack) {
  if constexpr (NarrowFloat<T> && Step == 2) {
    store(to, squeeze(pack));
  } else if constexpr (Step == 4 && sizeof(T) == 4) {
    store(to, pack);
  } else if constexpr (Step == 8 && sizeof(T) == 8) {
    store(to, pack.low);
    store(to + vector_bytes, pack.high);
  } else if constexpr (Step == sizeof(T) && std::is_integral_v<T>) {
    store(to, __builtin_convertvector(std::is_same_v<T, bool> ? pack & 1 : pack, Compact<T>));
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
STREAMDSL_DETAIL_END_STRICT
