// The arithmetic of ir/arithmetic.hpp, on packs.
#pragma once

#include <limits>

#include "streamdsl/ir/arithmetic.hpp"
#include "streamdsl/native/halves.hpp"

STREAMDSL_DETAIL_BEGIN_NATIVE
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

using ir::Op;

// For a formula that has no faster form here.
template <Op op, class T>
STREAMDSL_DETAIL_INLINE Native<T> lane_by_lane(Native<T> a, Native<T> b, Native<T> c) {
  Native<T> result{};
  for (int lane = 0; lane < vector_bytes / int{sizeof(T)}; ++lane) {
    result[lane] = ir::compute<op, T>(a[lane], b[lane], c[lane]);
  }
  return result;
}

// Adding and taking away a large number rounds to the nearest integer.
template <Op op, class T>
STREAMDSL_DETAIL_INLINE Native<T> round_without_instruction(Native<T> a) {
  using Words = Native<Bits<T>>;
  constexpr T large = sizeof(T) == 4 ? T{0x1p23} : T{0x1p52};
  const Words sign = __builtin_bit_cast(Words, a) & ir::ConstantFloat<T>::sign_bit;
  const auto magnitude = __builtin_bit_cast(Native<T>, __builtin_bit_cast(Words, a) ^ sign);
  const Native<T> nearest = magnitude + large - large;
  const Native<T> down = nearest > magnitude ? nearest - 1 : nearest;
  const Native<T> up = nearest < magnitude ? nearest + 1 : nearest;
  const Native<T> rounded = op == Op::trunc ? down : op == Op::floor ? (a < 0 ? up : down) : (a < 0 ? down : up);
  return magnitude < large ? __builtin_bit_cast(Native<T>, __builtin_bit_cast(Words, rounded) | sign) : a;
}

template <Op op, std::floating_point T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Native<T> compute_register(Native<T> a, Native<T> b, Native<T> c) {
  constexpr bool rounds = op == Op::floor || op == Op::ceil || op == Op::trunc;
  constexpr Rounding mode = op == Op::floor ? Rounding::down : op == Op::ceil ? Rounding::up : Rounding::toward_zero;
  if constexpr (op == Op::add) {
    return a + b;
  } else if constexpr (op == Op::subtract) {
    return a - b;
  } else if constexpr (op == Op::multiply) {
    return a * b;
  } else if constexpr (op == Op::divide) {
    return a / b;
  } else if constexpr (op == Op::negate) {
    return -a;
  } else if constexpr ((op == Op::mad || op == Op::fma) && requires { Set::fma(a, b, c); }) {
    return Set::fma(a, b, c);
  } else if constexpr (op == Op::mad) {
    return a * b + c;
  } else if constexpr (op == Op::min) {
    return ((a != a) | (b < a)) ? b : a;  // NOLINT(misc-redundant-expression): a test for NaN.
  } else if constexpr (op == Op::max) {
    return ((a != a) | (a < b)) ? b : a;  // NOLINT(misc-redundant-expression)
  } else if constexpr (op == Op::abs) {
    return __builtin_bit_cast(Native<T>, __builtin_bit_cast(Native<Bits<T>>, a) & ~ir::ConstantFloat<T>::sign_bit);
  } else if constexpr (op == Op::sqrt && requires { Set::sqrt(a); }) {
    return Set::sqrt(a);
  } else if constexpr (op == Op::rsqrt) {
    return 1 / compute_register<Op::sqrt, T>(a, b, c);
  } else if constexpr (rounds && requires { Set::template round<mode>(a); }) {
    return Set::template round<mode>(a);
  } else if constexpr (rounds) {
    return round_without_instruction<op, T>(a);
  } else {
    return lane_by_lane<op, T>(a, b, c);
  }
}

// Dividing by 1 stands in for the divisions that would trap. A constant divisor folds all of that away.
template <std::integral T>
STREAMDSL_DETAIL_INLINE Native<T> quotient(Native<T> a, Native<T> b) {
  auto traps = b == 0;
  if constexpr (std::is_signed_v<T>) {
    traps |= (b == -1) & (a == std::numeric_limits<T>::min());
  }
  const Native<T> divisor = traps ? Native<T>{} + 1 : b;
  if constexpr (sizeof(T) == 4) {
    // Vectors have no integer division. A quotient of doubles is far too close to be rounded to the next integer.
    if (!__builtin_constant_p(b[0])) {
      const Halves<double> x = widen<double>(a);
      const Halves<double> y = widen<double>(divisor);
      return b == 0 ? b : narrow<T>(x.low / y.low, x.high / y.high, Lanes{});
    }
  }
  return b == 0 ? b : a / divisor;
}

// Division is slow, but an index that `%` keeps in range is seldom more than one lap out.
template <std::integral T>
STREAMDSL_DETAIL_INLINE Native<T> remainder_of(Native<T> a, Native<T> b) {
  using Words = Native<Bits<T>>;
  const auto x = __builtin_bit_cast(Words, a);
  const auto y = __builtin_bit_cast(Words, b);
  if constexpr (sizeof(T) == 4) {
    if (!__builtin_constant_p(b[0]) && !any(Mask((a | b) < 0) | Mask(x >> 1 >= y))) {
      return __builtin_bit_cast(Native<T>, x >= y ? x - y : x);
    }
  }
  return __builtin_bit_cast(Native<T>, x - __builtin_bit_cast(Words, quotient<T>(a, b)) * y);
}

// Likewise, ir::fold_index needs to divide only for an index that is two laps out.
template <Op op, std::integral T>
STREAMDSL_DETAIL_INLINE Native<T> fold_indices(Native<T> indices, Native<T> extents) {
  if constexpr (sizeof(T) == 4) {
    const Native<T> distance = indices < 0 ? ~indices : indices;
    if (__builtin_expect(!any(distance >> 1 >= extents), 1)) {
      const Mask second_lap = distance >= extents;
      const Native<T> rest = second_lap ? distance - extents : distance;
      return (op == Op::wrap ? Mask(indices < 0) : second_lap) ? extents - 1 - rest : rest;
    }
  }
  return lane_by_lane<op, T>(indices, extents, extents);
}

template <class T>
STREAMDSL_DETAIL_INLINE Native<T> multiply_high(Native<T> a, Native<T> b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  const Halves<Wide> x = widen<Wide>(a);
  const Halves<Wide> y = widen<Wide>(b);
  return narrow<T>(x.low * y.low >> 32, x.high * y.high >> 32, Lanes{});
}

template <Op op, std::integral T, class Set = Intrinsics>
STREAMDSL_DETAIL_INLINE Native<T> compute_register(Native<T> a, Native<T> b, Native<T> c) {
  using Words = Native<Unsigned<sizeof(T)>>;
  const auto x = __builtin_bit_cast(Words, a);
  const auto y = __builtin_bit_cast(Words, b);
  if constexpr (op == Op::add) {
    return __builtin_bit_cast(Native<T>, x + y);
  } else if constexpr (op == Op::subtract) {
    return __builtin_bit_cast(Native<T>, x - y);
  } else if constexpr (op == Op::multiply) {
    return __builtin_bit_cast(Native<T>, x * y);
  } else if constexpr (op == Op::divide) {
    return quotient<T>(a, b);
  } else if constexpr (op == Op::remainder) {
    return remainder_of<T>(a, b);
  } else if constexpr (op == Op::wrap || op == Op::mirror) {
    return fold_indices<op, T>(a, b);
  } else if constexpr (op == Op::negate) {
    return __builtin_bit_cast(Native<T>, -x);
  } else if constexpr (op == Op::min) {
    return b < a ? b : a;
  } else if constexpr (op == Op::max) {
    return a < b ? b : a;
  } else if constexpr (op == Op::abs) {
    return std::is_unsigned_v<T> ? a : a > 0 ? a : __builtin_bit_cast(Native<T>, -x);
  } else if constexpr (op == Op::bit_and) {
    return a & b;
  } else if constexpr (op == Op::bit_or) {
    return a | b;
  } else if constexpr (op == Op::bit_xor) {
    return a ^ b;
  } else if constexpr (op == Op::bit_not) {
    return ~a;
  } else if constexpr (op == Op::shift_left) {
    return __builtin_bit_cast(Native<T>, x << y);
  } else if constexpr (op == Op::shift_right) {
    return a >> b;
  } else if constexpr (op == Op::mul_hi && sizeof(T) == 4 && requires { Set::multiply_high(a, b); }) {
    return Set::multiply_high(a, b);
  } else if constexpr (op == Op::mul_hi && sizeof(T) == 4) {
    return multiply_high<T>(a, b);
  } else {
    return lane_by_lane<op, T>(a, b, c);
  }
}

template <Op op, class Register>
STREAMDSL_DETAIL_INLINE auto compare_registers(Register a, Register b) {
  static_assert(op == Op::less || op == Op::less_equal || op == Op::equal || op == Op::not_equal);
  return op == Op::less ? a < b : op == Op::less_equal ? a <= b : op == Op::equal ? a == b : a != b;
}

template <Op op, class T>
STREAMDSL_DETAIL_INLINE auto compute(const Pack<T>& a, const Pack<T>& b = Pack<T>(), const Pack<T>& c = Pack<T>()) {
  if constexpr (has(op, ir::is::compares) && sizeof(T) == 8) {
    return narrow<std::int32_t>(compare_registers<op>(a.low, b.low), compare_registers<op>(a.high, b.high), Lanes{});
  } else if constexpr (has(op, ir::is::compares)) {
    return Mask(compare_registers<op>(a, b));
  } else if constexpr (sizeof(T) == 8) {
    return Pack<T>{compute_register<op, T>(a.low, b.low, c.low), compute_register<op, T>(a.high, b.high, c.high)};
  } else {
    return compute_register<op, Lane<T>>(a, b, c);
  }
}

// Converts each lane as static_cast does. Both types are 32 or 64 bits wide.
template <class To, class From>
STREAMDSL_DETAIL_INLINE Pack<To> convert_lanes(const Pack<From>& a) {
  if constexpr (sizeof(From) == 8 && sizeof(To) == 8) {
    return {__builtin_convertvector(a.low, Native<To>), __builtin_convertvector(a.high, Native<To>)};
  } else if constexpr (sizeof(From) == 8) {
    return narrow<To>(a.low, a.high, Lanes{});
  } else if constexpr (sizeof(To) == 8) {
    return widen<To>(a);
  } else {
    return __builtin_convertvector(a, Native<To>);
  }
}

template <class To, class From>
STREAMDSL_DETAIL_INLINE Pack<To> convert(const Pack<From>& a) {
  if constexpr (NarrowFloat<From> && std::same_as<To, From>) {
    return a;
  } else if constexpr (NarrowFloat<From>) {
    return convert<To, float>(widen_halves<From>(a));
  } else if constexpr (NarrowFloat<To>) {
    return round_to_halves<To>(convert<float, From>(a));
  } else if constexpr (std::same_as<To, bool>) {
    return compute<Op::not_equal, From>(a);
  } else if constexpr (std::same_as<From, bool>) {
    return convert_lanes<Lane<To>, std::int32_t>(a & 1);
  } else if constexpr (std::floating_point<From> && std::integral<To>) {
    using Limits = std::numeric_limits<To>;
    const Pack<From> lowest = splat(static_cast<From>(Limits::min()));
    const Mask high = compute<Op::less_equal, From>(splat(ir::above_range<To, From>), a);
    const Mask low = compute<Op::less, From>(a, lowest);
    const Mask inside = compute<Op::less_equal, From>(lowest, a) & ~high;
    const Pack<To> converted = convert_lanes<Lane<To>, From>(select<From>(inside, a, Pack<From>{}));
    return select<To>(high, splat(Limits::max()), select<To>(low, splat(Limits::min()), converted));
  } else if constexpr (sizeof(To) < 4) {
    constexpr std::int32_t top_bit = std::is_signed_v<To> ? 1 << (8 * sizeof(To) - 1) : 0;
    return ((convert_lanes<std::int32_t, Lane<From>>(a) & ((1 << 8 * sizeof(To)) - 1)) ^ top_bit) - top_bit;
  } else {
    return convert_lanes<To, Lane<From>>(a);
  }
}

template <class To, class From>
STREAMDSL_DETAIL_INLINE Pack<To> reinterpret(const Pack<From>& a) {
  if constexpr (sizeof(To) == 8) {
    return {__builtin_bit_cast(Native<To>, a.low), __builtin_bit_cast(Native<To>, a.high)};
  } else {
    return __builtin_bit_cast(Pack<To>, a);
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_NATIVE
