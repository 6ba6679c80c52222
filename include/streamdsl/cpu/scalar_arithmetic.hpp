// Arithmetic whose operation and type are known only at run time. Values are held as to_bits gives them.
#pragma once

#include <cstdint>

#include "streamdsl/core/config.hpp"
#include "streamdsl/ir/arithmetic.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {

using ir::Op;

template <Scalar T, Op... Ops>
STREAMDSL_DETAIL_COLD std::uint64_t compute_among(Op op, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  std::uint64_t result = 0;
  static_cast<void>(
      ((op == Ops && (result = to_bits(ir::compute<Ops>(from_bits<T>(a), from_bits<T>(b), from_bits<T>(c))), true)) ||
       ...));
  return result;
}

template <Scalar T>
std::uint64_t compute_in(Op op, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  using enum Op;
  if constexpr (std::floating_point<T>) {
    return compute_among<T, add, subtract, multiply, divide, negate, mad, fma, min, max, abs, sqrt, rsqrt, floor, ceil,
                         trunc, less, less_equal, equal, not_equal>(op, a, b, c);
  } else {
    return compute_among<T, add, subtract, multiply, divide, remainder, negate, min, max, abs, bit_and, bit_or, bit_xor,
                         bit_not, shift_left, shift_right, mul_hi, popcount, countl_zero, less, less_equal, equal,
                         not_equal>(op, a, b, c);
  }
}

// `type` is that of the operands.
STREAMDSL_DETAIL_COLD inline std::uint64_t compute_any(Op op, Type type, std::uint64_t a, std::uint64_t b = 0,
                                                       std::uint64_t c = 0) {
  switch (type) {
    case Type::boolean:
      return compute_in<std::uint32_t>(op, a, b, c) & 1;
    case Type::i32:
      return compute_in<std::int32_t>(op, a, b, c);
    case Type::u32:
      return compute_in<std::uint32_t>(op, a, b, c);
    case Type::i64:
      return compute_in<std::int64_t>(op, a, b, c);
    case Type::u64:
      return compute_in<std::uint64_t>(op, a, b, c);
    case Type::f32:
      return compute_in<float>(op, a, b, c);
    default:
      return compute_in<double>(op, a, b, c);
  }
}

// The low bytes of a word, as a value of the type.
inline std::uint64_t wrapped(Type type, std::uint64_t bits) {
  const std::uint32_t spare = 64 - 8 * size_of(type);
  return type == Type::boolean     ? static_cast<std::uint64_t>((bits & 0xff) != 0)
         : is_signed_integer(type) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare)
                                   : bits << spare >> spare;
}

template <Scalar From, Scalar... To>
STREAMDSL_DETAIL_COLD std::uint64_t convert_among(Type to, From value) {
  return (... | (to == type_of<To> ? to_bits(ir::convert<To>(value)) : 0));
}

STREAMDSL_DETAIL_COLD inline std::uint64_t convert_any(Type to, Type from, std::uint64_t bits) {
  if (is_float(from)) {
    return convert_among<double, bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, float, double>(
        to, from == Type::f32 ? double{from_bits<float>(bits)} : from_bits<double>(bits));
  }
  if (!is_float(to)) {
    return to == Type::boolean ? static_cast<std::uint64_t>(bits != 0) : wrapped(to, bits);
  }
  return from == Type::u64 ? convert_among<std::uint64_t, float, double>(to, bits)
                           : convert_among<std::int64_t, float, double>(to, static_cast<std::int64_t>(bits));
}

}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
