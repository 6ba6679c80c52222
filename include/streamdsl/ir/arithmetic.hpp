// What each arithmetic operation means, on one scalar. It folds constants and computes the CPU's uniform values.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "streamdsl/core/config.hpp"
#include "streamdsl/ir/constant_float.hpp"
#include "streamdsl/ir/operation.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::ir {

template <Op op, std::floating_point T>
constexpr T compute_constant(T a, T b, T c) {
  using Float = ConstantFloat<T>;
  switch (op) {
    case Op::add:
      return Float::add(a, b);
    case Op::subtract:
      return Float::add(a, Float::negate(b));
    case Op::multiply:
      return Float::multiply(a, b);
    case Op::divide:
      return Float::divide(a, b);
    case Op::negate:
      return Float::negate(a);
    case Op::fma:
      return Float::fma(a, b, c);
    case Op::abs:
      return Float::abs(a);
    case Op::sqrt:
      return Float::sqrt(a);
    case Op::rsqrt:
      return Float::divide(1, Float::sqrt(a));
    case Op::floor:
      return Float::floor(a);
    case Op::ceil:
      return Float::negate(Float::floor(Float::negate(a)));
    default:
      return Float::trunc(a);
  }
}

// The float results of the double builtins are correctly rounded too. With std::is_constant_evaluated, g++ would
// optimise all of ConstantFloat before it saw that no call of it is left.
template <Op op, std::floating_point T>
STREAMDSL_DETAIL_INLINE constexpr T compute_float(T a, T b, T c) {
  if constexpr (op == Op::min || op == Op::max) {
    return ConstantFloat<T>::is_nan(a) || (op == Op::min ? b < a : a < b) ? b : a;
  } else if (__builtin_is_constant_evaluated()) {
    return compute_constant<op>(a, b, c);
  } else if constexpr (op == Op::add) {
    return a + b;
  } else if constexpr (op == Op::subtract) {
    return a - b;
  } else if constexpr (op == Op::multiply) {
    return a * b;
  } else if constexpr (op == Op::divide) {
    return a / b;
  } else if constexpr (op == Op::negate) {
    return -a;
  } else if constexpr (op == Op::mad) {
    return a * b + c;
  } else if constexpr (op == Op::fma && sizeof(T) == 4) {
    return __builtin_fmaf(a, b, c);
  } else if constexpr (op == Op::fma) {
    return __builtin_fma(a, b, c);
  } else if constexpr (op == Op::abs) {
    return ConstantFloat<T>::abs(a);
  } else if constexpr (op == Op::sqrt) {
    return static_cast<T>(__builtin_sqrt(a));
  } else if constexpr (op == Op::rsqrt) {
    return 1 / static_cast<T>(__builtin_sqrt(a));
  } else if constexpr (op == Op::floor) {
    return static_cast<T>(__builtin_floor(a));
  } else if constexpr (op == Op::ceil) {
    return static_cast<T>(__builtin_ceil(a));
  } else {
    static_assert(op == Op::trunc);
    return static_cast<T>(__builtin_trunc(a));
  }
}

template <std::integral T>
constexpr T multiply_high(T a, T b) {
  __extension__ using Widest = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  using Wide =
      std::conditional_t<sizeof(T) == 8, Widest, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
  return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b) >> (8 * sizeof(T)));
}

template <Op op, std::integral T>
STREAMDSL_DETAIL_INLINE constexpr T compute_integer(T a, T b) {
  const auto x = static_cast<Bits<T>>(a);
  const auto y = static_cast<Bits<T>>(b);
  const bool by_minus_one = std::is_signed_v<T> && y == ~Bits<T>{0};  // The one division that can overflow.
  if constexpr (op == Op::add) {
    return static_cast<T>(x + y);
  } else if constexpr (op == Op::subtract) {
    return static_cast<T>(x - y);
  } else if constexpr (op == Op::multiply) {
    return static_cast<T>(x * y);
  } else if constexpr (op == Op::divide) {
    return b == 0 ? 0 : by_minus_one ? static_cast<T>(0 - x) : a / b;
  } else if constexpr (op == Op::remainder) {
    return b == 0 ? a : by_minus_one ? 0 : a % b;
  } else if constexpr (op == Op::negate) {
    return static_cast<T>(0 - x);
  } else if constexpr (op == Op::min) {
    return b < a ? b : a;
  } else if constexpr (op == Op::max) {
    return a < b ? b : a;
  } else if constexpr (op == Op::abs) {
    return a > 0 || std::is_unsigned_v<T> ? a : static_cast<T>(0 - x);
  } else if constexpr (op == Op::bit_and) {
    return static_cast<T>(x & y);
  } else if constexpr (op == Op::bit_or) {
    return static_cast<T>(x | y);
  } else if constexpr (op == Op::bit_xor) {
    return static_cast<T>(x ^ y);
  } else if constexpr (op == Op::bit_not) {
    return static_cast<T>(std::same_as<T, bool> ? x ^ 1 : ~x);
  } else if constexpr (op == Op::shift_left) {
    return static_cast<T>(x << y);
  } else if constexpr (op == Op::shift_right) {
    return a >> y;
  } else if constexpr (op == Op::mul_hi) {
    return multiply_high(a, b);
  } else if constexpr (op == Op::popcount) {
    return static_cast<T>(std::popcount(x));
  } else {
    static_assert(op == Op::countl_zero);
    return static_cast<T>(std::countl_zero(x));
  }
}

// Every arithmetic operation whose operands share one type.
template <Op op, Scalar T>
STREAMDSL_DETAIL_INLINE constexpr auto compute(T a, T b = {}, T c = {}) {
  if constexpr (op == Op::less) {
    return a < b;
  } else if constexpr (op == Op::less_equal) {
    return a <= b;
  } else if constexpr (op == Op::equal) {
    return a == b;
  } else if constexpr (op == Op::not_equal) {
    return a != b;
  } else if constexpr (std::floating_point<T>) {
    return compute_float<op>(a, b, c);
  } else {
    return compute_integer<op>(a, b);
  }
}

// The least float above every value of an integer type: a power of two.
template <std::integral Integer, std::floating_point Float>
inline constexpr Float above_range = static_cast<Float>(std::numeric_limits<Integer>::max() / 2 + 1) * 2;

template <Scalar To, Scalar From>
STREAMDSL_DETAIL_INLINE constexpr To convert(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::same_as<To, bool>) {
    return value != From{};
  } else if constexpr (std::floating_point<From> && std::integral<To>) {
    return ConstantFloat<From>::is_nan(value)          ? To{0}
           : value >= above_range<To, From>            ? Limits::max()
           : value <= static_cast<From>(Limits::min()) ? Limits::min()
                                                       : static_cast<To>(value);
  } else if constexpr (std::floating_point<From>) {
    if (__builtin_is_constant_evaluated() && ConstantFloat<From>::is_nan(value)) {
      return Limits::quiet_NaN();
    }
    if (__builtin_is_constant_evaluated() && sizeof(To) == 4 &&
        double{ConstantFloat<From>::abs(value)} >= 0x1.ffffffp127) {
      return value < 0 ? -Limits::infinity() : Limits::infinity();
    }
    return static_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace streamdsl::detail::ir
STREAMDSL_DETAIL_END_STRICT
