// sinh, cosh and tanh.
#pragma once

#include "streamdsl/lang/maths/exponential.hpp"

namespace streamdsl {
namespace detail {

// exp(x) / 2 for an x that is not negative. It is finite a little further than exp(x) is.
template <class T>
constexpr Value<T> half_exp(const Value<T>& x) {
  constexpr T limit = PowerOfTwo<T>::natural_limit;
  return scaled_exp(pick<T>(x > limit, limit, x), -1);
}

struct Sinh {
  static constexpr const char* name = "sinh";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Value<T> magnitude = streamdsl::abs(x);
    const Value<T> half = half_exp(magnitude);
    const Value<T> small = magnitude + odd_terms(magnitude, Coefficients<T>::sinh);
    return flip_sign(pick<T>(magnitude < T{1}, small, half - T{0.25} / half), bits_of(x));
  }
};

struct Cosh {
  static constexpr const char* name = "cosh";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Value<T> half = half_exp(streamdsl::abs(x));
    const Value<T> sum = half + T{0.25} / half;
    // An inexact division must not take the result below its true minimum.
    return pick<T>(sum < T{1}, T{1}, sum);
  }
};

struct Tanh {
  static constexpr const char* name = "tanh";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Value<T> magnitude = streamdsl::abs(x);
    const Value<T> small = magnitude + odd_terms(magnitude, Coefficients<T>::tanh);
    const Value<T> large = T{1} - T{1} / (half_exp(magnitude + magnitude) + T{0.5});
    return flip_sign(pick<T>(magnitude < T{0.625}, small, large), bits_of(x));
  }
};

}  // namespace detail

/// Within 3 ULP for every x.
STREAMDSL_DETAIL_FUNCTION_1(sinh, detail::OutOfLine<detail::Sinh>)
/// Within 3 ULP for every x.
STREAMDSL_DETAIL_FUNCTION_1(cosh, detail::OutOfLine<detail::Cosh>)
/// Within 3 ULP for every x.
STREAMDSL_DETAIL_FUNCTION_1(tanh, detail::OutOfLine<detail::Tanh>)

}  // namespace streamdsl
