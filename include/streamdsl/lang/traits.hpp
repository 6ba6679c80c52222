// The three kinds of operand: host values, values inside a kernel, and lazy expressions over streams.
#pragma once

#include "streamdsl/core/algebraic.hpp"

namespace streamdsl {

/// The base of streams, views and lazy expressions with elements T and rank N.
template <class T, int N>
struct Expression {
  STREAMDSL_DETAIL_REFUSE(
      "a native if, while or ?: cannot test a stream or expression; use sd::select, or for one bool "
      "sd::count(x != y) == 0 or sd::count(e) != 0, since sd::all and sd::any look within each element")
  explicit operator bool() const;

  STREAMDSL_DETAIL_REFUSE(
      "a stream or expression has no operator[]; use x.read(i), to_vector() or sd::gather to reach elements, "
      "and sd::get<I>, sd::member or sd::map for a part of each")
  void operator[](std::ptrdiff_t index) const;

  template <class Index, int M>
  STREAMDSL_DETAIL_REFUSE(
      "a stream or expression has no operator[]; use sd::gather(x, positions), sd::filter(x, mask), or "
      "x = sd::select(mask, value, x)")
  void
  operator[](const Expression<Index, M>& indices) const;
};

namespace detail {

template <class T, int N>
T lazy_element(const Expression<T, N>*);

template <class T, int N>
std::integral_constant<int, N> lazy_rank(const Expression<T, N>*);

template <class X>
concept Lazy = requires(std::remove_reference_t<X>* x) {
  detail::lazy_element(x);
};

template <class X>
concept OnHost = Storable<std::remove_cvref_t<X>>;

template <class X>
concept Eager = OnHost<X> || Symbolic<X>;

template <class X>
concept AnyOperand = Eager<X> || Lazy<X>;

template <class X>
struct ElementOfOperand {
  using Type = X;
};
template <Symbolic X>
struct ElementOfOperand<X> {
  using Type = decltype(detail::symbolic_element(std::declval<X*>()));
};
template <Lazy X>
struct ElementOfOperand<X> {
  using Type = decltype(detail::lazy_element(std::declval<X*>()));
};

template <class X>
using ElementOf = typename ElementOfOperand<std::remove_cvref_t<X>>::Type;

template <class T>
concept UnscopedEnum = Enum<T> && std::is_convertible_v<T, int>;

// The elements that the library's own operators and functions take. Any other is free to have its own.
template <class T>
concept Numeric = Scalar<Component<T>> || UnscopedEnum<T> || Algebraic<T>;

template <class X>
concept NumericOperand = AnyOperand<X> && Numeric<ElementOf<X>>;

// The parameter of an overload that only explains a mistake. Needing a conversion, it loses to any real one.
struct LastResort {
  template <AnyOperand X>
  constexpr LastResort(const X& /*operand*/) {}
};

// The base of a host scalar inside a kernel, and of a value computed from host scalars alone.
struct FromHost {};

template <class X>
inline constexpr bool is_host_scalar = Scalar<X> || std::is_base_of_v<FromHost, X>;

// A host double takes the type of a float that it meets.
template <class X>
inline constexpr bool is_weak = is_host_scalar<X>&& std::same_as<ElementOf<X>, double>;

// The base of a host complex double inside a kernel.
struct ComplexFromHost {};

// Each of its parts is such a double.
template <class X>
inline constexpr bool is_weak_complex = std::is_base_of_v<ComplexFromHost, X>;
template <Complex Z>
inline constexpr bool is_weak_complex<Z> = std::same_as<NumberIn<Z>, double>;

template <Lazy X>
inline constexpr int rank_of = decltype(detail::lazy_rank(std::declval<std::remove_reference_t<X>*>()))::value;

}  // namespace detail

/// A stream, a view, or a lazy expression of them: `sd::Lazy<decltype(x + 1)>`.
using detail::Lazy;

/// The element type of a stream, a view, an expression or a device value: `sd::ElementOf<sd::Stream<int>>` is `int`.
using detail::ElementOf;

/// Anything that holds or stands for a T. `sd::Element<float> auto x` types a parameter of a lambda given to map.
template <class X, class T>
concept Element = detail::AnyOperand<X> &&
    (std::same_as<detail::ElementOf<X>, T> || (detail::is_weak<std::remove_cvref_t<X>> && std::same_as<T, float>));

}  // namespace streamdsl
