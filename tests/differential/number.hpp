// The scalar types, and a value of any of them, described without the library.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

namespace differential {

enum class Type : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

inline constexpr int type_count = 11;

/// `Holder<Each<T>...>` for every scalar type, in the order of Type.
template <template <class...> class Holder, template <class> class Each>
using OfEveryType =
    Holder<Each<bool>, Each<std::int8_t>, Each<std::uint8_t>, Each<std::int16_t>, Each<std::uint16_t>,
           Each<std::int32_t>, Each<std::uint32_t>, Each<std::int64_t>, Each<std::uint64_t>, Each<float>, Each<double>>;

constexpr std::size_t position_of(Type type) {
  return static_cast<std::size_t>(type);
}

template <Type type>
using Native = std::tuple_element_t<position_of(type), OfEveryType<std::tuple, std::type_identity_t>>;

constexpr Type nth_type(int position) {
  return static_cast<Type>(position % type_count);
}

constexpr bool is_float(Type type) {
  return type >= Type::f32;
}

constexpr bool is_signed_integer(Type type) {
  return type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
}

constexpr int width_of(Type type) {
  constexpr int widths[] = {8, 8, 8, 16, 16, 32, 32, 64, 64, 32, 64};
  return widths[position_of(type)];
}

constexpr const char* name_of(Type type) {
  constexpr const char* names[] = {"bool",   "int8",  "uint8",  "int16", "uint16", "int32",
                                   "uint32", "int64", "uint64", "float", "double"};
  return names[position_of(type)];
}

/// C++'s usual arithmetic conversions, which pick the later type in the order of Type.
constexpr Type promoted(Type left, Type right = Type::i32) {
  const Type later = left < right ? right : left;
  return later < Type::i32 ? Type::i32 : later;
}

struct Number {
  Type type = Type::i32;
  std::uint64_t bits = 0;  // Integers are extended by their sign. A float has its own pattern in the low half.
};

/// Wraps into an integer type. A bool keeps the lowest bit.
constexpr Number wrapped(Type type, std::uint64_t bits) {
  const int spare = type == Type::boolean ? 63 : 64 - width_of(type);
  const auto extended = static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
  return {type, is_signed_integer(type) ? extended : bits << spare >> spare};
}

template <class T>
constexpr Number to_number(Type type, T value) {
  if constexpr (std::is_same_v<T, float>) {
    return {type, std::bit_cast<std::uint32_t>(value)};
  } else if constexpr (std::is_same_v<T, double>) {
    return {type, std::bit_cast<std::uint64_t>(value)};
  } else {
    return {type, static_cast<std::uint64_t>(value)};
  }
}

template <class T>
constexpr T to_native(Number number) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(number.bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(number.bits);
  } else {
    return static_cast<T>(number.bits);
  }
}

/// Rounds to a float type.
constexpr Number real(Type type, double value) {
  return type == Type::f32 ? to_number(type, static_cast<float>(value)) : to_number(type, value);
}

constexpr Number whole(Type type, int value) {
  return is_float(type) ? real(type, value) : wrapped(type, static_cast<std::uint64_t>(value));
}

}  // namespace differential
