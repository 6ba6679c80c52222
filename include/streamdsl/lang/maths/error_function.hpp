// erf, from one polynomial and no exponential, and erfc.
#pragma once

#include "streamdsl/lang/maths/extended.hpp"

namespace streamdsl {
namespace detail {

// The fourth root of erfc is smooth enough for one polynomial, and squaring it twice gives erfc back. The steps hold
// `n (1 - erfc^(1/n))` for n = 4, 2 and 1, so that nothing cancels near zero. They hold it 16 times over, since a
// device that neither fuses nor keeps denormals would lose the first product of a tiny argument.
struct Erf {
  static constexpr const char* name = "erf";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    using Table = Coefficients<T>;
    const Value<T> magnitude = streamdsl::abs(x);
    const Value<T> scaled = magnitude * T{16};
    const Value<T> fourth = polynomial(magnitude, Table::erf) * scaled + scaled;
    const Value<T> second = fourth - fourth * T{0.125 / 16} * fourth;
    const Value<T> unscaled = second * T{1.0 / 16};
    const Value<T> first = unscaled - second * T{0.25 / 16} * unscaled;
    return flip_sign(pick<T>(magnitude >= Table::erf_limit, T{1}, first), bits_of(x));
  }
};

// Without the factor exp(-x^2) / (1 + 2 x), erfc stays between 1 and 1.3 from zero to infinity.
struct Erfc {
  static constexpr const char* name = "erfc";

  template <class T>
  constexpr Value<T> operator()(const Value<T>& x) const {
    using Table = Coefficients<T>;
    const Value<T> any_magnitude = streamdsl::abs(x);
    const Value<T> magnitude = pick<T>(any_magnitude > Table::erfc_limit, Table::erfc_limit, any_magnitude);
    const Value<T> share = magnitude / (magnitude + T{3});
    const Value<T> flat = T{1} + share * polynomial(share * T{2} - T{1}, Table::erfc);
    const Value<T> high = upper_half(magnitude);
    const ExtendedExp<T> bell({high * -high, (high - magnitude) * (high + magnitude)});
    const Value<T> tail = bell.times(flat / (magnitude * T{2} + T{1}));
    return pick<T>(x < T{0}, T{2} - tail, tail);
  }
};

}  // namespace detail

/// Within 3 ULP for every x, and never beyond -1 or 1.
STREAMDSL_DETAIL_FUNCTION_1(erf, detail::OutOfLine<detail::Erf>)
/// `1 - erf(x)` within 5 ULP for every x, however large.
STREAMDSL_DETAIL_FUNCTION_1(erfc, detail::OutOfLine<detail::Erfc>)

}  // namespace streamdsl
