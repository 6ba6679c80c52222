// Discrete Fourier transforms, with NumPy's signs, scaling and half spectrum.
#pragma once

#include <complex>

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/core/axes.hpp"
#include "streamdsl/fft/cpu_loops.hpp"

namespace streamdsl {
namespace detail {

inline constexpr Axes last_axis{1, {-1}};

// Integers become doubles, as in a maths function.
template <Lazy X>
using PrecisionOf = std::conditional_t<std::integral<ElementOf<X>>, double, Widened<NumberIn<ElementOf<X>>>>;

template <Form To, class Part>
using PointOf = std::conditional_t<To == Form::real, Part, StandardComplex<Part>>;

template <class T, Form To, Lazy X>
constexpr bool check_points() {
  using In = ElementOf<X>;
  constexpr bool writes = To == Form::real ? std::floating_point<T> : Complex<T>;
  constexpr bool reads = Scalar<In> || (Complex<In> && To != Form::half_spectrum);
  static_assert(writes,
                "streamdsl: irfft writes float or double, and fft, ifft and rfft write complex numbers of those");
  static_assert(reads, "streamdsl: a transform reads real or complex numbers, and rfft only real ones");
  if constexpr (writes && reads) {
    constexpr bool narrows = std::same_as<NumberIn<In>, double> && std::same_as<NumberIn<T>, float>;
    static_assert(!narrows,
                  "streamdsl: this transform would narrow doubles to floats; convert them with sd::cast<T>(...)");
    return !narrows;
  }
  return false;
}

inline namespace STREAMDSL_DETAIL_ISA {

template <bool IsInverse, Form To>
struct Fourier {
  static constexpr const char* name = To == Form::real            ? "irfft"
                                      : To == Form::half_spectrum ? "rfft"
                                      : IsInverse                 ? "ifft"
                                                                  : "fft";

  template <class Output, Lazy X>
  static void write(Output&& out, const X& x, const Axes& axes) {
    require_lasting<Output>();
    static_assert(rank_of<Output> == rank_of<X>, "streamdsl: a transform's output needs the rank of its input");
    if constexpr (check_output<Output>() && check_points<ElementOf<Output>, To, X>()) {
      using Part = NumberIn<ElementOf<Output>>;
      run_transform(describe<Part, X>(axes), window_of(out), points_of<Part>(x), cpu::transform_loops<Part>());
    }
  }

  template <Lazy X>
  static auto make(const X& x, const Axes& axes) {
    using Part = PrecisionOf<X>;
    if constexpr (check_points<PointOf<To, Part>, To, X>()) {
      const View<const Read<Part, X>, rank_of<X>> in(points_of<Part>(x));
      const Shape<rank_of<X>> shape(transformed_shape(describe<Part, X>(axes), axes_of(in.shape())));
      Stream<PointOf<To, Part>, rank_of<X>> out(shape, uninitialized, in.device());
      write(out, in, axes);
      return out;
    }
  }

 private:
  template <class Part, Lazy X>
  using Read = std::conditional_t<Complex<ElementOf<X>> || To == Form::real, StandardComplex<Part>, Part>;

  template <class Part, Lazy X>
  static Transform describe(const Axes& axes) {
    const Form from = To == Form::real ? Form::half_spectrum : Complex<ElementOf<X>> ? Form::complex : Form::real;
    return {name, type_of<Part>, IsInverse, from, To, axes};
  }

  // Streams and views of the right type are read where they lie.
  template <class Part, Lazy X>
  static Window points_of(const X& x) {
    if constexpr (std::same_as<ElementOf<X>, Read<Part, X>>) {
      return stored(x);
    } else if constexpr (Complex<ElementOf<X>> || To != Form::real) {
      return stored(cast<Read<Part, X>>(x));
    } else {
      return window_of(Stream<Read<Part, X>, rank_of<X>>(cast<Part>(x)));
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

// Each transform writes to `out` or returns a new stream, and runs over the last axis unless `axes` names others.
#define STREAMDSL_DETAIL_TRANSFORM(name, is_inverse, to)                                                   \
  template <Lazy Output, Lazy X>                                                                           \
  void name(Output&& out, const X& x) {                                                                    \
    detail::Fourier<is_inverse, detail::Form::to>::write(std::forward<Output>(out), x, detail::last_axis); \
  }                                                                                                        \
  template <Lazy Output, Lazy X, int Count>                                                                \
  void name(Output&& out, const X& x, const detail::Coordinate(&axes)[Count]) {                            \
    detail::Fourier<is_inverse, detail::Form::to>::write(std::forward<Output>(out), x, axes_from(axes));   \
  }                                                                                                        \
  template <Lazy X>                                                                                        \
  [[nodiscard]] auto name(const X& x) {                                                                    \
    return detail::Fourier<is_inverse, detail::Form::to>::make(x, detail::last_axis);                      \
  }                                                                                                        \
  template <Lazy X, int Count>                                                                             \
  [[nodiscard]] auto name(const X& x, const detail::Coordinate(&axes)[Count]) {                            \
    return detail::Fourier<is_inverse, detail::Form::to>::make(x, axes_from(axes));                        \
  }                                                                                                        \
  template <Lazy X>                                                                                        \
  STREAMDSL_DETAIL_REFUSE("the axes of a transform go in braces, as in sd::" #name "(x, {0})")             \
  X name(const X& x, std::integral auto axis);                                                             \
  template <Lazy Output, Lazy X>                                                                           \
  STREAMDSL_DETAIL_REFUSE("the axes of a transform go in braces, as in sd::" #name "(out, x, {0})")        \
  void name(Output&& out, const X& x, std::integral auto axis);

/// Element k becomes the sum over j of `x[j] * exp(-2 pi i j k / n)`, for any length n. `out` may be `x`.
/// Example: `sd::fft(spectrum, picture, {0, 1})` transforms both axes.
STREAMDSL_DETAIL_TRANSFORM(fft, false, complex)
/// Undoes `fft`: the exponent is positive, and the sum is divided by n.
STREAMDSL_DETAIL_TRANSFORM(ifft, true, complex)
/// The first `n / 2 + 1` elements of the `fft` of real numbers, along the last of the axes.
STREAMDSL_DETAIL_TRANSFORM(rfft, false, half_spectrum)
/// Undoes `rfft`. The shape of `out` says whether n is odd, and without one it is even.
STREAMDSL_DETAIL_TRANSFORM(irfft, true, real)

#undef STREAMDSL_DETAIL_TRANSFORM

}  // namespace streamdsl
