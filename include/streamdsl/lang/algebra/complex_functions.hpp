// The functions of <complex>, with the branch cuts and the special values of C's Annex G.
#pragma once

#include "streamdsl/lang/algebra/complex_arithmetic.hpp"
#include "streamdsl/lang/maths.hpp"

namespace streamdsl {
namespace detail {

template <>
struct OnComplex<Arithmetic<Op::abs>> {
  template <Complex Z>
  constexpr auto operator()(const Value<Z>& z) const {
    return streamdsl::hypot(z.re, z.im);
  }
};

template <>
struct OnComplex<OutOfLine<Exp>> {
  template <Complex Z, class T = NumberIn<Z>>
  constexpr Value<Z> operator()(const Value<Z>& z) const {
    // Just beyond this the magnitude overflows, though its parts may not. It then comes as two factors.
    constexpr T limit = FloatFormat<T>::bias * Coefficients<T>::ln_2[0];
    const Value<bool> is_large = z.re > limit;
    const Value<T> first = streamdsl::exp(pick<T>(is_large, z.re * T{0.5}, z.re));
    const Value<T> second = pick<T>(is_large, first, 1);
    const Value<bool> has_no_angle = streamdsl::isinf(z.re) && !streamdsl::isfinite(z.im);
    const Value<T> im = pick_exact<T>(z.im == 0, z.im, first * streamdsl::sin(z.im) * second);
    return complex_of<Z>(pick<T>(has_no_angle, first, first * streamdsl::cos(z.im) * second),
                         pick<T>(has_no_angle && z.re < 0, 0, im));
  }
};

template <>
struct OnComplex<OutOfLine<Log>> {
  template <Complex Z, class T = NumberIn<Z>>
  constexpr Value<Z> operator()(const Value<Z>& z) const {
    const Value<T> x = streamdsl::abs(z.re);
    const Value<T> y = streamdsl::abs(z.im);
    const Value<T> longer = pick<T>(x < y, y, x);
    const Value<T> shorter = pick<T>(x < y, x, y);
    const Value<T> ratio = pick_exact<T>(x == y, 1, shorter / longer);
    // |z|^2 is factor^2 * (1 + excess). Near the unit circle the factor is 1, or the two logarithms would cancel.
    const Value<bool> is_near = longer >= T{0.5} && longer < 2;
    const Value<T> factor = pick<T>(is_near, 1, longer);
    const Value<T> excess = pick<T>(is_near, (longer - 1) * (longer + 1) + shorter * shorter, ratio * ratio);
    const Value<T> re = streamdsl::log(factor) + T{0.5} * streamdsl::log1p(excess);
    return complex_of<Z>(pick<T>(is_infinite(z), FloatFormat<T>::infinity, re), streamdsl::atan2(z.im, z.re));
  }
};

template <>
struct OnComplex<FloatOperation<Op::sqrt>> {
  template <Complex Z, class T = NumberIn<Z>>
  constexpr Value<Z> operator()(const Value<Z>& z) const {
    constexpr T infinity = FloatFormat<T>::infinity;
    // Scaling by its square keeps the sum below from overflow, and from the denormals.
    constexpr T step = FloatFormat<T>::first_whole;
    // Unlike abs, these have a slope at 0.
    const Value<T> x = pick<T>(z.re < 0, -z.re, z.re);
    const Value<T> y = streamdsl::copysign(z.im, T{1});
    const Value<bool> is_large = streamdsl::max(x, y) > 1;
    const Value<T> factor = pick<T>(is_large, 1 / (step * step), step * step);
    const Value<T> sum = x * factor + streamdsl::hypot(x * factor, y * factor);
    const Value<T> root = streamdsl::sqrt(T{0.5} * sum) * pick<T>(is_large, step, 1 / step);
    const Value<T> longer = pick<T>(y == infinity, infinity, root);
    const Value<T> shorter = pick<T>(y == infinity || root == 0, longer, y / (2 * root));
    return complex_of<Z>(pick<T>(z.re < 0, shorter, longer),
                         streamdsl::copysign(pick<T>(z.re < 0, longer, shorter), z.im));
  }
};

template <>
struct OnComplex<OutOfLine<Pow>> {
  template <class Base, class Exponent, class Z = std::conditional_t<Complex<Base>, Base, Exponent>>
  constexpr Value<Z> operator()(const Value<Base>& base, const Value<Exponent>& exponent) const {
    const Value<bool> is_one = exponent == 0;
    const Value<Z> power = streamdsl::exp(exponent * streamdsl::log(Value<Z>(base)));
    return complex_of<Z>(pick_exact<NumberIn<Z>>(is_one, 1, power.re), pick_exact<NumberIn<Z>>(is_one, 0, power.im));
  }
};

enum class Aspect { real, imag, conj, norm, arg };

// A real scalar counts as a complex number, so that one function can serve both.
template <Aspect aspect>
struct AspectOf {
  template <class X>
  constexpr auto operator()(const X& x) const {
    static_assert(Complex<ElementOf<X>> || Scalar<ElementOf<X>>,
                  "streamdsl: sd::real, imag, conj, norm and arg take a complex or a real number; for the norm of a "
                  "vector or a matrix use sd::length");
    if constexpr (Complex<ElementOf<X>>) {
      return of(x, x.re, x.im);
    } else if constexpr (Scalar<ElementOf<X>>) {
      return of(x, x, Value<ElementOf<X>>());
    } else {
      return Value<float>();
    }
  }

 private:
  template <class X>
  static constexpr auto of(const X& whole, const auto& re, const auto& im) {
    if constexpr (aspect == Aspect::real) {
      return re;
    } else if constexpr (aspect == Aspect::imag) {
      return im;
    } else if constexpr (aspect == Aspect::norm) {
      return re * re + im * im;
    } else if constexpr (aspect == Aspect::arg) {
      return streamdsl::atan2(im, re);
    } else if constexpr (Complex<ElementOf<X>>) {
      return with_origin_of<X>(complex_of<ElementOf<X>>(re, -im));
    } else {
      return whole;
    }
  }
};

struct Polar {
  template <class Magnitude, class Angle>
  constexpr auto operator()(const Magnitude& magnitude, const Angle& angle) const {
    using T = Floating<Magnitude, Angle>;
    static_assert(
        requires { typename StandardComplex<T>; }, "streamdsl: include <complex> before calling sd::polar");
    const Value<T> length = with_numbers<T>(magnitude, angle);
    const Value<T> turn = with_numbers<T>(angle, magnitude);
    return complex_of<StandardComplex<T>>(length * streamdsl::cos(turn), length * streamdsl::sin(turn));
  }
};

}  // namespace detail

/// The real part. This and the next four also take a real scalar.
template <detail::AnyOperand X>
constexpr auto real(const X& z) {
  return detail::invoke<detail::AspectOf<detail::Aspect::real>>(z);
}

/// The imaginary part.
template <detail::AnyOperand X>
constexpr auto imag(const X& z) {
  return detail::invoke<detail::AspectOf<detail::Aspect::imag>>(z);
}

/// The conjugate, which has the type of `z`. `sd::sum(sd::conj(x) * y)` is an inner product.
template <detail::AnyOperand X>
constexpr auto conj(const X& z) {
  return detail::invoke<detail::AspectOf<detail::Aspect::conj>>(z);
}

/// The square of the magnitude, as std::norm is.
template <detail::AnyOperand X>
constexpr auto norm(const X& z) {
  return detail::invoke<detail::AspectOf<detail::Aspect::norm>>(z);
}

/// The angle, from -pi to pi.
template <detail::AnyOperand X>
constexpr auto arg(const X& z) {
  return detail::invoke<detail::AspectOf<detail::Aspect::arg>>(z);
}

/// The std::complex with this magnitude and angle.
template <detail::AnyOperand Magnitude, detail::AnyOperand Angle>
constexpr auto polar(const Magnitude& magnitude, const Angle& angle) {
  return detail::invoke<detail::Polar>(magnitude, angle);
}

}  // namespace streamdsl
