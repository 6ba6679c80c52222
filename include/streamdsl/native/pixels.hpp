// Elements of two to four bytes that have several fields, as pixels do. Each moves whole, in one lane.
#pragma once

#include <array>

#include "streamdsl/ir/program.hpp"
#include "streamdsl/native/memory.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// It has no padding. Three bytes need a shuffle that SSE2 lacks.
constexpr bool is_pixel(const ir::Resource& resource) {
  if (resource.field_count < 2 || resource.element_size > 4 || (resource.element_size == 3 && vector_bytes == 16)) {
    return false;
  }
  std::uint32_t bytes = 0;
  for (int field = 0; field < resource.field_count; ++field) {
    bytes += size_of(resource.fields[field].type);
  }
  return bytes == resource.element_size;
}

using Pixels = Native<std::uint32_t>;

// Three quarters of a register move as two halves that overlap.
using HalfOfBytes = VectorOf<std::uint8_t, vector_bytes / 2>::Type;

template <std::size_t... I>
STREAMDSL_DETAIL_INLINE Pixels load_triples(const std::byte* from, std::index_sequence<I...> /*bytes*/) {
  const auto both = __builtin_shufflevector(load<HalfOfBytes>(from), load<HalfOfBytes>(from + lanes), I...);
  constexpr auto place = [](std::size_t byte) { return byte / 4 * 3 + byte % 4 % 3 + (byte < 2 * lanes ? 0 : lanes); };
  return __builtin_bit_cast(Pixels, __builtin_shufflevector(both, both, place(I)...));
}

template <std::size_t... I>
STREAMDSL_DETAIL_INLINE void store_triples(std::byte* to, Pixels pixels, std::index_sequence<I...> /*bytes*/) {
  const auto bytes = __builtin_bit_cast(Native<std::uint8_t>, pixels);
  constexpr auto place = [](std::size_t byte) { return byte / 3 * 4 + byte % 3; };
  const auto both = __builtin_shufflevector(bytes, bytes, place(I < 2 * lanes ? I : I - lanes)...);
  const auto halves = __builtin_bit_cast(std::array<HalfOfBytes, 2>, both);
  store(to, halves[0]);
  store(to + lanes, halves[1]);
}

// The field that lies `Offset` bytes into each of the neighbours that start at `from`.
template <class T, std::int64_t Size, std::int64_t Offset>
STREAMDSL_DETAIL_INLINE Mask load_pixel_field(const std::byte* from) {
  Pixels pixels;
  if constexpr (Size == 3) {
    pixels = load_triples(from, std::make_index_sequence<vector_bytes>{});
  } else {
    pixels = __builtin_bit_cast(Pixels, load_pack<Unsigned<Size>, Size>(from));
  }
  constexpr int spare = 32 - 8 * sizeof(T);
  if constexpr (std::is_signed_v<Moved<T>>) {
    return __builtin_bit_cast(Mask, pixels << (spare - 8 * Offset)) >> spare;
  } else {
    const auto field = __builtin_bit_cast(Mask, pixels >> 8 * Offset & UINT32_MAX >> spare);
    return std::is_same_v<T, bool> ? Mask(field != 0) : field;
  }
}

template <class T, std::int64_t Offset>
STREAMDSL_DETAIL_INLINE Pixels as_pixel_field(Mask values) {
  constexpr std::uint32_t bits = std::is_same_v<T, bool> ? 1 : (1U << 8 * sizeof(T)) - 1;
  return (__builtin_bit_cast(Pixels, values) & bits) << 8 * Offset;
}

template <std::int64_t Size>
STREAMDSL_DETAIL_INLINE void store_pixels(std::byte* to, Pixels pixels) {
  if constexpr (Size == 3) {
    store_triples(to, pixels, std::make_index_sequence<vector_bytes>{});
  } else {
    store_pack<Unsigned<Size>, Size>(to, __builtin_bit_cast(Pack<Unsigned<Size>>, pixels));
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
