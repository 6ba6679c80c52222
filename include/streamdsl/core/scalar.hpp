// The scalar element types, as C++ types and as run-time descriptions.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace streamdsl {

/// bool, an integer of 8 to 64 bits, float or double.
template <class T>
concept Scalar = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double>;

namespace detail {

enum class Type : std::uint8_t { none, boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

template <Scalar T>
inline constexpr Type type_of = [] {
  if constexpr (std::same_as<T, bool>) {
    return Type::boolean;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? Type::f32 : Type::f64;
  } else {
    return static_cast<Type>(static_cast<int>(Type::i8) + 2 * std::countr_zero(sizeof(T)) + std::is_unsigned_v<T>);
  }
}();

constexpr bool is_float(Type type) {
  return type >= Type::f32;
}

constexpr bool is_signed_integer(Type type) {
  return type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
}

constexpr std::uint32_t size_of(Type type) {
  constexpr std::uint8_t sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<int>(type)];
}

// The unsigned integer as wide as a 32- or 64-bit type.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

// Floats keep their bit pattern, and signed integers are sign-extended.
template <Scalar T>
constexpr std::uint64_t to_bits(T value) {
  if constexpr (std::floating_point<T>) {
    return std::bit_cast<Bits<T>>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <Scalar T>
constexpr T from_bits(std::uint64_t bits) {
  if constexpr (std::floating_point<T>) {
    return std::bit_cast<T>(static_cast<Bits<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

// Whether an integer type holds a value. Unlike std::in_range, it takes bool and char.
template <std::integral To, std::integral From>
constexpr bool fits(From value) {
  if constexpr (std::is_signed_v<From>) {
    if (value < 0) {
      return static_cast<std::int64_t>(value) >= static_cast<std::int64_t>(std::numeric_limits<To>::min());
    }
  }
  return static_cast<std::uint64_t>(value) <= static_cast<std::uint64_t>(std::numeric_limits<To>::max());
}

}  // namespace detail
}  // namespace streamdsl
