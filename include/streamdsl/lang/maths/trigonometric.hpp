// sin, cos and tan.
#pragma once

#include "streamdsl/lang/maths/angle.hpp"

namespace streamdsl {
namespace detail {

template <class T>
constexpr Value<bool> is_odd(const Value<T>& count) {
  return (count & T{1}) != T{0};
}

// The sine and cosine of at most an eighth of a turn.
template <class T>
class Rotation {
 public:
  constexpr explicit Rotation(const Value<T>& angle) {
    const Value<T> square = angle * angle;
    sine_ = polynomial(square, Coefficients<T>::sin) * (square * angle) + angle;
    cosine_ = polynomial(square, Coefficients<T>::cos) * square + T{1};
  }

  // The sine after some more quarter turns.
  [[nodiscard]] constexpr Value<T> sine_after(const Value<Bits<T>>& quarters) const {
    return flip_sign(pick<T>(is_odd(quarters), cosine_, sine_), quarters << (FloatFormat<T>::width - 2));
  }

 private:
  Value<T> sine_;
  Value<T> cosine_;
};

struct Sin {
  static constexpr const char* name = "sin";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const ReducedAngle<T> angle = reduce_angle(streamdsl::abs(x));
    return flip_sign(Rotation<T>(angle.high + angle.low).sine_after(angle.quarters), bits_of(x));
  }
};

struct Cos {
  static constexpr const char* name = "cos";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const ReducedAngle<T> angle = reduce_angle(streamdsl::abs(x));
    return Rotation<T>(angle.high + angle.low).sine_after(angle.quarters + Bits<T>{1});
  }
};

struct Tan {
  static constexpr const char* name = "tan";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const ReducedAngle<T> angle = reduce_angle(streamdsl::abs(x));
    const Value<T> tangent = angle.high + (angle.low + odd_terms(angle.high + angle.low, Coefficients<T>::tan));
    return flip_sign(pick<T>(is_odd(angle.quarters), T{-1} / tangent, tangent), bits_of(x));
  }
};

}  // namespace detail

/// Within 3 ULP for every x. It is slower beyond 6400 in float, and 2^24 in double.
STREAMDSL_DETAIL_FUNCTION_1(sin, detail::OutOfLine<detail::Sin>)
/// Within 3 ULP for every x, and slower where sin is.
STREAMDSL_DETAIL_FUNCTION_1(cos, detail::OutOfLine<detail::Cos>)
/// Within 4 ULP for every x, and slower where sin is.
STREAMDSL_DETAIL_FUNCTION_1(tan, detail::OutOfLine<detail::Tan>)

}  // namespace streamdsl
