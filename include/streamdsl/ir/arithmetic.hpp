// What each formula means, on one scalar. It folds constants and computes the CPU's uniform values.
#pragma once

#include <bit>
#include <limits>

#include "streamdsl/ir/constant_float.hpp"
#include "streamdsl/ir/library_maths.hpp"
#include "streamdsl/ir/operation.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::ir {

// Whether the table gives a formula this type, and a result of that type too.
template <Op op, class T>
concept Closed = takes(op, type_of<T>) && !has(op, is::compares);

template <Op op, Scalar T>
STREAMDSL_DETAIL_INLINE constexpr bool compute(T a, T b = {}, T /*c*/ = {}) requires(has(op, is::compares)) {
  if constexpr (op == Op::less) {
    return a < b;
  } else if constexpr (op == Op::less_equal) {
    return a <= b;
  } else if constexpr (op == Op::equal) {
    return a == b;
  } else {
    static_assert(op == Op::not_equal, "this comparison has no meaning");
    return a != b;
  }
}

// The float results of the double builtins are correctly rounded too. With std::is_constant_evaluated, g++ would
// optimise all of ConstantFloat before it saw that no call of it is left.
template <Op op, std::floating_point T>
STREAMDSL_DETAIL_INLINE constexpr T compute(T a, T b = {}, T c = {}) requires Closed<op, T> {
  using Float = ConstantFloat<T>;
  if constexpr (op == Op::min || op == Op::max) {
    return Float::is_nan(a) || (op == Op::min ? b < a : a < b) ? b : a;
  } else if constexpr (op == Op::add) {
    return __builtin_is_constant_evaluated() ? Float::add(a, b) : a + b;
  } else if constexpr (op == Op::subtract) {
    return __builtin_is_constant_evaluated() ? Float::add(a, Float::negate(b)) : a - b;
  } else if constexpr (op == Op::multiply) {
    return __builtin_is_constant_evaluated() ? Float::multiply(a, b) : a * b;
  } else if constexpr (op == Op::divide) {
    return __builtin_is_constant_evaluated() ? Float::divide(a, b) : a / b;
  } else if constexpr (op == Op::negate) {
    return __builtin_is_constant_evaluated() ? Float::negate(a) : -a;
  } else if constexpr (op == Op::mad) {
    return __builtin_is_constant_evaluated() ? Float::fma(a, b, c) : a * b + c;
  } else if constexpr (op == Op::fma) {
    return __builtin_is_constant_evaluated() ? Float::fma(a, b, c) : library_fma(a, b, c);
  } else if constexpr (op == Op::abs) {
    return Float::abs(a);
  } else if constexpr (op == Op::sqrt) {
    return __builtin_is_constant_evaluated() ? Float::sqrt(a) : library_sqrt(a);
  } else if constexpr (op == Op::rsqrt) {
    return compute<Op::divide, T>(1, compute<Op::sqrt>(a));
  } else if constexpr (op == Op::floor) {
    return __builtin_is_constant_evaluated() ? Float::floor(a) : static_cast<T>(__builtin_floor(a));
  } else if constexpr (op == Op::ceil) {
    return __builtin_is_constant_evaluated() ? Float::negate(Float::floor(Float::negate(a)))
                                             : static_cast<T>(__builtin_ceil(a));
  } else {
    static_assert(op == Op::trunc, "this operation has no meaning for floats");
    return __builtin_is_constant_evaluated() ? Float::trunc(a) : static_cast<T>(__builtin_trunc(a));
  }
}

template <std::integral T>
constexpr T multiply_high(T a, T b) {
  __extension__ using Widest = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  using Wide =
      std::conditional_t<sizeof(T) == 8, Widest, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
  return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b) >> (8 * sizeof(T)));
}

// Brings an index into an axis that repeats, as it is or mirrored. An axis with no elements gives 0.
template <Op op, std::integral T>
STREAMDSL_DETAIL_INLINE constexpr T fold_index(T index, T extent) {
  const bool negative = index < T{1} && index != 0;
  const T length = extent > 0 ? extent : T{1};
  if (__builtin_expect(static_cast<Bits<T>>(index) < static_cast<Bits<T>>(length), 1)) {
    return index;
  }
  T distance = negative ? ~index : index;
  if (__builtin_expect(distance >> 1 >= length, 0)) {
    distance %= 2 * length;
  }
  const bool second_lap = distance >= length;
  const T rest = second_lap ? distance - length : distance;
  return (op == Op::wrap ? negative : second_lap) ? length - 1 - rest : rest;
}

template <Op op, std::integral T>
STREAMDSL_DETAIL_INLINE constexpr T compute(T a, T b = {}, [[maybe_unused]] T c = {}) requires Closed<op, T> {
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
  } else if constexpr (op == Op::wrap || op == Op::mirror) {
    return fold_index<op>(a, b);
  } else if constexpr (op == Op::popcount) {
    return static_cast<T>(std::popcount(x));
  } else {
    static_assert(op == Op::countl_zero, "this operation has no meaning for integers");
    return static_cast<T>(std::countl_zero(x));
  }
}

// The least float above every value of an integer type: a power of two.
template <std::integral Integer, std::floating_point Float>
inline constexpr Float above_range = static_cast<Float>(std::numeric_limits<Integer>::max() / 2 + 1) * 2;

template <Scalar To, Scalar From>
STREAMDSL_DETAIL_INLINE constexpr To convert(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::same_as<To, From>) {
    return value;
  } else if constexpr (NarrowFloat<From>) {
    return convert<To, float>(value);
  } else if constexpr (NarrowFloat<To>) {
    return convert<float>(value);
  } else if constexpr (std::same_as<To, bool>) {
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
