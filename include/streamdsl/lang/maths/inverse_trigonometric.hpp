// asin, acos, atan and atan2.
#pragma once

#include "streamdsl/lang/maths/polynomial.hpp"

namespace streamdsl {
namespace detail {

// `quarters * pi / 2 - (high + low)`, with the small terms added first.
template <class T>
constexpr Value<T> back_from(T quarters, const Value<T>& high, const Value<T>& low) {
  return (quarters * Coefficients<T>::half_pi[0] - high) + (quarters * Coefficients<T>::half_pi[1] - low);
}

// As high + low: asin(x) up to one half, and acos(x) beyond, where the arcsine is too steep for a polynomial.
template <class T>
struct Arc {
  Value<bool> is_cosine;
  Value<T> high;
  Value<T> low;

  // Beyond one half, acos(x) is 2 asin(sqrt((1 - x) / 2)).
  constexpr explicit Arc(const Value<T>& x) : is_cosine(x > T{0.5}) {
    const Value<T> square = pick<T>(is_cosine, T{0.5} - x * T{0.5}, x * x);
    high = pick<T>(is_cosine, streamdsl::sqrt(square) * T{2}, x);
    low = polynomial(square, Coefficients<T>::asin) * (square * high);
  }
};

struct Asin {
  static constexpr const char* name = "asin";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Arc<T> arc(streamdsl::abs(x));
    return flip_sign(pick<T>(arc.is_cosine, back_from<T>(1, arc.high, arc.low), arc.high + arc.low), bits_of(x));
  }
};

struct Acos {
  static constexpr const char* name = "acos";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Arc<T> arc(streamdsl::abs(x));
    const Value<T> angle = arc.high + arc.low;
    const Value<T> outer = pick<T>(x < T{0}, back_from<T>(2, arc.high, arc.low), angle);
    return pick<T>(arc.is_cosine, outer, back_from<T>(1, flip_sign(angle, bits_of(x)), T{0}));
  }
};

// The angle of a slope from 0 to 1, measured from the other axis if the line is steep.
template <class T>
constexpr Value<T> angle_of_slope(const Value<T>& slope, const Value<bool>& steep) {
  const Value<T> low = odd_terms(slope, Coefficients<T>::atan);
  return pick<T>(steep, back_from<T>(1, slope, low), slope + low);
}

struct Atan {
  static constexpr const char* name = "atan";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    const Value<T> magnitude = streamdsl::abs(x);
    const Value<bool> steep = magnitude > T{1};
    return flip_sign(angle_of_slope(pick<T>(steep, T{1} / magnitude, magnitude), steep), bits_of(x));
  }
};

struct Atan2 {
  static constexpr const char* name = "atan2";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& y, const Value<T>& x) const {
    const Value<T> rise = streamdsl::abs(y);
    const Value<T> run = streamdsl::abs(x);
    const Value<bool> steep = rise > run;
    const Value<T> ratio = pick<T>(steep, run, rise) / pick<T>(steep, rise, run);
    // Two zeros and two infinities have angles, though they have no ratio.
    const Value<T> slope = pick<T>(rise == run, pick<T>(rise == T{0}, T{0}, T{1}), ratio);
    const Value<T> acute = angle_of_slope(slope, steep);
    const Value<bool> leftward = bits_of(x) >= FloatFormat<T>::sign_bit;
    return flip_sign(pick<T>(leftward, back_from<T>(2, acute, T{0}), acute), bits_of(y));
  }
};

}  // namespace detail

/// Within 3 ULP from -1 to 1, and NaN beyond.
STREAMDSL_DETAIL_FUNCTION_1(asin, detail::OutOfLine<detail::Asin>)
/// Within 3 ULP from -1 to 1, and NaN beyond.
STREAMDSL_DETAIL_FUNCTION_1(acos, detail::OutOfLine<detail::Acos>)
/// Within 3 ULP for every x.
STREAMDSL_DETAIL_FUNCTION_1(atan, detail::OutOfLine<detail::Atan>)
/// As std::atan2, the ordinate comes first. Within 4 ULP for every pair.
STREAMDSL_DETAIL_FUNCTION_2(atan2, detail::OutOfLine<detail::Atan2>)

}  // namespace streamdsl
