// Rounding, signs, comparisons and roots: the functions that are one operation, or a few.
#pragma once

#include <limits>

#include "streamdsl/lang/maths/define.hpp"
#include "streamdsl/lang/select.hpp"

namespace streamdsl {
namespace detail {

template <Op op>
struct FloatOperation {
  template <class... Arguments>
  constexpr auto operator()(const Arguments&... arguments) const {
    return operate_in<op, Floating<Arguments...>>(arguments...);
  }
};

template <Op op>
struct Extreme {
  static constexpr bool gives_exact_sign = true;

  template <class Left, class Right>
  constexpr auto operator()(const Left& left, const Right& right) const {
    const auto extreme = Arithmetic<op>{}(left, right);
    return scalar_cast<
        std::conditional_t<has_mixed_signs<Left, Right>, ElementOf<decltype(extreme)>, Common<Left, Right>>>(extreme);
  }
};

struct Clamp {
  static constexpr bool gives_exact_sign = true;

  constexpr auto operator()(const auto& x, const auto& low, const auto& high) const {
    return Extreme<Op::min>{}(Extreme<Op::max>{}(x, low), high);
  }
};

struct CopySign {
  template <class T>
  constexpr Value<T> operator()(const Value<T>& magnitude, const Value<T>& sign) const {
    constexpr Bits<T> sign_bit = ir::ConstantFloat<T>::sign_bit;
    return bit_cast<T>((bit_cast<Bits<T>>(magnitude) & ~sign_bit) | (bit_cast<Bits<T>>(sign) & sign_bit));
  }
};

// Adding the float just below one half, rather than one half, keeps 0.49999997 from rounding up.
struct Round {
  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    constexpr T below_half = T{0.5} - std::numeric_limits<T>::epsilon() / 4;
    return operate_in<Op::trunc, T>(x + CopySign{}(Value<T>(below_half), x));
  }
};

struct Fract {
  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    constexpr T below_one = 1 - std::numeric_limits<T>::epsilon() / 2;
    const Value<T> rest = x - operate_in<Op::floor, T>(x);
    return value_of<T>(
        choose(type_of<T>, handle_of(rest > below_one), literal(below_one), handle_of(rest), ir::slope_of_last));
  }
};

struct Sign {
  template <class X>
  constexpr auto operator()(const X& x) const {
    using T = Promoted<X>;
    const Value<T> value = scalar_cast<T>(x);
    const Value<T> below = streamdsl::select(value < T{0}, static_cast<T>(-1), value);
    return value_of<T>(choose(type_of<T>, handle_of(value > T{0}), literal(T{1}), handle_of(below), ir::no_slope));
  }
};

struct Lerp {
  template <class T>
  constexpr Value<T> operator()(const Value<T>& from, const Value<T>& to, const Value<T>& share) const {
    return (T{1} - share) * from + share * to;
  }
};

// These compare bits, which no driver's idea of NaN can change.
template <Op comparison, bool Reverse>
struct AgainstInfinity {
  template <class X>
  constexpr Value<bool> operator()(const X& x) const {
    // Every integer is finite as a float too, so it needs no double.
    using T = std::conditional_t<std::same_as<ElementOf<X>, double>, double, float>;
    using Float = ir::ConstantFloat<T>;
    const Value<Bits<T>> magnitude = bit_cast<Bits<T>>(scalar_cast<T>(x)) & ~Float::sign_bit;
    const Value<Bits<T>> infinity = Float::bits(Float::infinity);
    return Reverse ? Arithmetic<comparison>{}(infinity, magnitude) : Arithmetic<comparison>{}(magnitude, infinity);
  }
};

}  // namespace detail

/// Exact. The absolute value of the lowest integer wraps to itself.
STREAMDSL_DETAIL_FUNCTION_1(abs, detail::Arithmetic<detail::Op::abs>)
/// `abs` in a floating type.
STREAMDSL_DETAIL_FUNCTION_1(fabs, detail::FloatOperation<detail::Op::abs>)
/// Exact. `round` takes halves away from zero.
STREAMDSL_DETAIL_FUNCTION_1(floor, detail::FloatOperation<detail::Op::floor>)
STREAMDSL_DETAIL_FUNCTION_1(ceil, detail::FloatOperation<detail::Op::ceil>)
STREAMDSL_DETAIL_FUNCTION_1(trunc, detail::FloatOperation<detail::Op::trunc>)
STREAMDSL_DETAIL_FUNCTION_1(round, detail::InFloatingType<detail::Round>)
/// `x - floor(x)`, kept below 1.
STREAMDSL_DETAIL_FUNCTION_1(fract, detail::InFloatingType<detail::Fract>)
/// 1 or -1. Zeros and NaN are returned as they are.
STREAMDSL_DETAIL_FUNCTION_1(sign, detail::Sign)
STREAMDSL_DETAIL_FUNCTION_2(copysign, detail::InFloatingType<detail::CopySign>)
STREAMDSL_DETAIL_FUNCTION_1(isnan, detail::AgainstInfinity<detail::Op::less, true>)
STREAMDSL_DETAIL_FUNCTION_1(isinf, detail::AgainstInfinity<detail::Op::equal, false>)
STREAMDSL_DETAIL_FUNCTION_1(isfinite, detail::AgainstInfinity<detail::Op::less, false>)
/// As fmin and fmax: a NaN gives way to the other operand.
STREAMDSL_DETAIL_FUNCTION_2(min, detail::Extreme<detail::Op::min>)
STREAMDSL_DETAIL_FUNCTION_2(max, detail::Extreme<detail::Op::max>)
/// `min` and `max` in a floating type.
STREAMDSL_DETAIL_FUNCTION_2(fmin, detail::FloatOperation<detail::Op::min>)
STREAMDSL_DETAIL_FUNCTION_2(fmax, detail::FloatOperation<detail::Op::max>)
/// `min(max(x, low), high)`.
STREAMDSL_DETAIL_FUNCTION_3(clamp, detail::Clamp)
/// From x at z = 0 to y at z = 1, exact at both ends.
STREAMDSL_DETAIL_FUNCTION_3(lerp, detail::InFloatingType<detail::Lerp>)
/// `x * y + z`, with the product not rounded.
STREAMDSL_DETAIL_FUNCTION_3(fma, detail::FloatOperation<detail::Op::fma>)
/// Within 1 ULP.
STREAMDSL_DETAIL_FUNCTION_1(sqrt, detail::FloatOperation<detail::Op::sqrt>)
/// `1 / sqrt(x)`, within 2 ULP.
STREAMDSL_DETAIL_FUNCTION_1(rsqrt, detail::FloatOperation<detail::Op::rsqrt>)

}  // namespace streamdsl
