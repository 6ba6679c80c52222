// The layout of float and double, and the small steps that the functions share.
#pragma once

#include <limits>

#include "streamdsl/lang/maths/basic.hpp"

namespace streamdsl::detail {

template <class T>
struct FloatFormat : ir::ConstantFloat<T> {
  using Limits = std::numeric_limits<T>;
  static constexpr int width = 8 * sizeof(T);
  static constexpr int fraction_width = Limits::digits - 1;
  static constexpr int bias = Limits::max_exponent - 1;
  static constexpr Bits<T> hidden_bit = Bits<T>{1} << fraction_width;
  static constexpr Bits<T> fraction_mask = hidden_bit - 1;
  // From here to twice this, the floats are the integers, and the fraction field counts them.
  static constexpr T first_whole = static_cast<T>(hidden_bit);
  // Adding this rounds a small number of either sign to an integer, which the low bits of the sum then hold.
  static constexpr T rounder = first_whole * T{1.5};
};

template <class T>
constexpr Value<Bits<T>> bits_of(const Value<T>& x) {
  return value_of<Bits<T>>(reinterpret<Bits<T>, T>(handle_of(x)));
}

template <class T>
constexpr Value<T> float_of(const Value<Bits<T>>& bits) {
  return value_of<T>(reinterpret<T, Bits<T>>(handle_of(bits)));
}

// sd::select for one type. Host constants convert to it, so all uses share one instantiation.
template <class T>
constexpr Value<T> pick(const Value<bool>& condition, const Value<T>& yes, const Value<T>& no) {
  return value_of<T>(choose(type_of<T>, handle_of(condition), handle_of(yes), handle_of(no)));
}

// For an exact value that stands in for the usual formula's at some points. The derivative is still the formula's.
template <class T>
constexpr Value<T> pick_exact(const Value<bool>& condition, const Value<T>& exact, const Value<T>& usual) {
  return value_of<T>(choose(type_of<T>, handle_of(condition), handle_of(exact), handle_of(usual), ir::slope_of_last));
}

// x, negated where the top bit of `sign` is set.
template <class T>
constexpr Value<T> flip_sign(const Value<T>& x, const Value<Bits<T>>& sign) {
  return float_of<T>(bits_of(x) ^ (sign & FloatFormat<T>::sign_bit));
}

// The upper half of x's digits. The product of two such halves is exact, whether or not it is fused.
template <class T>
constexpr Value<T> upper_half(const Value<T>& x) {
  constexpr int dropped = (std::numeric_limits<T>::digits + 1) / 2;
  return float_of<T>(bits_of(x) & (~Bits<T>{0} << dropped));
}

// Unlike sd::clamp, it keeps a NaN.
template <class T>
constexpr Value<T> limit_magnitude(const Value<T>& x, T limit) {
  return pick<T>(x > limit, limit, pick<T>(x < -limit, -limit, x));
}

// A magnitude, times `first_whole` if it was denormal or zero.
template <class T>
struct Normalised {
  Value<T> value;
  Value<bool> was_denormal;
};

template <class T>
constexpr Normalised<T> normalise(const Value<T>& x) {
  const Value<bool> denormal = x < std::numeric_limits<T>::min();
  return {pick<T>(denormal, x * FloatFormat<T>::first_whole, x), denormal};
}

// A finite magnitude as `digits * 2^(exponent - bias - fraction_width)`, which holds for denormals too.
template <class T>
struct Unpacked {
  Value<Bits<T>> digits;
  Value<Bits<T>> exponent;
};

template <class T>
constexpr Unpacked<T> unpack(const Value<T>& x) {
  using Format = FloatFormat<T>;
  const auto magnitude = bits_of(x) & ~Format::sign_bit;
  const auto exponent = streamdsl::max(magnitude >> Format::fraction_width, Bits<T>{1});
  return {magnitude - ((exponent - Bits<T>{1}) << Format::fraction_width), exponent};
}

// Called by name, these may be the driver's own, unrefined. Vulkan keeps them within a few ULP for moderate arguments.
struct NamedSqrt : FloatOperation<Op::sqrt> {
  static constexpr const char* name = "sqrt";
};

struct NamedRsqrt : FloatOperation<Op::rsqrt> {
  static constexpr const char* name = "rsqrt";
};

struct NamedDivide : FloatOperation<Op::divide> {
  static constexpr const char* name = "divide";
};

}  // namespace streamdsl::detail
