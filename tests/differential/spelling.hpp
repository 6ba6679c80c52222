// Each operation as a user of the library writes it.
#pragma once

#include <limits>
#include <type_traits>

#include <streamdsl/streamdsl.hpp>

#include "differential/operation.hpp"

namespace differential {

namespace sd = streamdsl;

template <Type type>
using ValueOf = sd::Value<Native<type>>;

// clang-format off
template <Operation operation, Type type>
constexpr auto spell_unary(const ValueOf<type>& x) {
  using enum Operation;
  using T = Native<type>;
  if constexpr (operation == plus) { return +x; }
  else if constexpr (operation == negate) { return -x; }
  else if constexpr (operation == bit_not) { return ~x; }
  else if constexpr (operation == logical_not) { return !x; }
  else if constexpr (operation == abs) { return sd::abs(x); }
  else if constexpr (operation == sign) { return sd::sign(x); }
  else if constexpr (operation == floor) { return sd::floor(x); }
  else if constexpr (operation == ceil) { return sd::ceil(x); }
  else if constexpr (operation == trunc) { return sd::trunc(x); }
  else if constexpr (operation == round) { return sd::round(x); }
  else if constexpr (operation == sqrt) { return sd::sqrt(x); }
  else if constexpr (operation == isnan) { return sd::isnan(x); }
  else if constexpr (operation == isinf) { return sd::isinf(x); }
  else if constexpr (operation == isfinite) { return sd::isfinite(x); }
  else if constexpr (operation == popcount) { return sd::popcount(x); }
  else if constexpr (operation == countl_zero) { return sd::countl_zero(x); }
  else if constexpr (operation == bit_cast) { return sd::bit_cast<Native<twin_of(type)>>(x); }
  else if constexpr (operation == without_nan) { return sd::select(x == x, x, T{nan_stand_in}); }
  else { return sd::select(sd::abs(x) < 2 * std::numeric_limits<T>::min(), T{0}, x); }
}

template <Operation operation, class Left, class Right>
constexpr auto spell_binary(const Left& left, const Right& right) {
  using enum Operation;
  if constexpr (operation == add) { return left + right; }
  else if constexpr (operation == subtract) { return left - right; }
  else if constexpr (operation == multiply) { return left * right; }
  else if constexpr (operation == divide) { return left / right; }
  else if constexpr (operation == remainder) { return left % right; }
  else if constexpr (operation == bit_and) { return left & right; }
  else if constexpr (operation == bit_or) { return left | right; }
  else if constexpr (operation == bit_xor) { return left ^ right; }
  else if constexpr (operation == shift_left) { return left << right; }
  else if constexpr (operation == shift_right) { return left >> right; }
  else if constexpr (operation == logical_and) { return left && right; }
  else if constexpr (operation == logical_or) { return left || right; }
  else if constexpr (operation == less) { return left < right; }
  else if constexpr (operation == less_equal) { return left <= right; }
  else if constexpr (operation == greater) { return left > right; }
  else if constexpr (operation == greater_equal) { return left >= right; }
  else if constexpr (operation == equal) { return left == right; }
  else if constexpr (operation == not_equal) { return left != right; }
  else if constexpr (operation == min) { return sd::min(left, right); }
  else if constexpr (operation == max) { return sd::max(left, right); }
  else if constexpr (operation == copysign) { return sd::copysign(left, right); }
  else if constexpr (operation == mul_hi) { return sd::mul_hi(left, right); }
  else if constexpr (operation == rotl) { return sd::rotl(left, right); }
  else { return sd::select(left, right, left); }
}

/// `target()` gives a variable, or an element as it is written in place.
template <class T>
constexpr void spell_update(Operation operation, const auto& target, const sd::Value<T>& value) {
  switch (operation) {
    case Operation::add: target() += value; return;
    case Operation::subtract: target() -= value; return;
    case Operation::multiply: target() *= value; return;
    case Operation::divide: target() /= value; return;
    default: break;
  }
  if constexpr (std::is_integral_v<T>) {
    switch (operation) {
      case Operation::remainder: target() %= value; break;
      case Operation::bit_and: target() &= value; break;
      case Operation::bit_or: target() |= value; break;
      case Operation::bit_xor: target() ^= value; break;
      case Operation::shift_left: target() <<= value; break;
      default: target() >>= value;
    }
  }
}
// clang-format on

template <Operation operation, Type left_type, Type right_type>
constexpr auto spell(const ValueOf<left_type>& left, [[maybe_unused]] const ValueOf<right_type>& right) {
  if constexpr (is_unary(operation)) {
    return spell_unary<operation, left_type>(left);
  } else {
    return spell_binary<operation>(left, right);
  }
}

}  // namespace differential
