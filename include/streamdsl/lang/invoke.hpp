// Lets one function object serve host values, kernel values and lazy expressions, scalars and vectors alike.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "streamdsl/lang/value.hpp"

namespace streamdsl::detail {

// Builds the expression that calls F for each element. expr/ defines it.
template <class F>
struct Deferred;

// F is stateless, and takes and returns Values.
template <class F, AnyOperand... Arguments>
constexpr auto invoke(const Arguments&... arguments) {
  if constexpr ((Lazy<Arguments> || ...)) {
    static_assert(!(Symbolic<Arguments> || ...),
                  "streamdsl: a kernel cannot use a stream directly; pass it as an argument");
    return Deferred<F>::make(arguments...);
  } else if constexpr ((Symbolic<Arguments> || ...)) {
    return F{}(to_argument(arguments)...);
  } else {
    return to_host(read(F{}(to_argument(arguments)...)));
  }
}

template <class... Arguments>
struct Promotion {
  static constexpr bool has_device_float =
      ((std::same_as<ElementOf<Arguments>, float> && !is_host_scalar<Arguments>) || ...);
  using Type = decltype((int{} + ... + std::conditional_t < is_weak<Arguments> && has_device_float, float,
                         ElementOf < Arguments >> {}));
};

// The type in which C++ would add these, except that host doubles give way to a float.
template <class... Arguments>
using Promoted = typename Promotion<Arguments...>::Type;

// As Promoted, but operands of one type keep it, as in `c ? a : b`.
template <class First, class... Rest>
using Common = std::conditional_t<(std::same_as<ElementOf<First>, ElementOf<Rest>> && ...), ElementOf<First>,
                                  Promoted<First, Rest...>>;

// The type in which <cmath> would work.
template <class... Arguments>
using Floating = std::conditional_t<std::floating_point<Promoted<Arguments...>>, Promoted<Arguments...>, double>;

template <Scalar To, Eager X>
constexpr Value<To> scalar_cast(const X& x) {
  return value_of<To>(read_cast<To>(x));
}

template <std::size_t I, class X>
constexpr const auto& component_or_self(const X& x) {
  if constexpr (Vector<ElementOf<X>>) {
    return component<I>(x);
  } else {
    return x;
  }
}

// The size and component type of a result, from the vectors among the operands.
template <class... Elements>
struct VectorAmong {
  static constexpr int size = 0;
  using Type = void;
};

template <class First, class... Rest>
struct VectorAmong<First, Rest...> : VectorAmong<Rest...> {};

template <class T, int N, class... Rest>
struct VectorAmong<Vec<T, N>, Rest...> {
  using Others = VectorAmong<Rest...>;
  static_assert(Others::size == 0 || Others::size == N, "streamdsl: these vectors have different sizes");
  static constexpr int size = N;
  using Type = std::common_type_t<T, std::conditional_t<Others::size == 0, T, typename Others::Type>>;
};

// Calls F, a function of scalars, once for each component. Scalar operands are shared by all components.
template <class F>
struct Componentwise {
  template <class... Arguments>
  constexpr auto operator()(const Arguments&... arguments) const {
    using Vectors = VectorAmong<ElementOf<Arguments>...>;
    static_assert((Scalar<Component<ElementOf<Arguments>>> && ...),
                  "streamdsl: arithmetic takes scalars and vectors; apply it to the struct's members");
    if constexpr (Vectors::size != 0) {
      return on_vectors<typename Vectors::Type>(std::make_index_sequence<Vectors::size>{}, arguments...);
    } else if constexpr ((is_host_scalar<Arguments> && ...)) {
      const auto result = F{}(arguments...);
      return HostScalar<ElementOf<decltype(result)>>(result);
    } else {
      return F{}(arguments...);
    }
  }

 private:
  template <std::size_t I, class... Arguments>
  static constexpr auto on_component(const Arguments&... arguments) {
    return F{}(component_or_self<I>(arguments)...);
  }

  template <class Kept, std::size_t... I, class... Arguments>
  static constexpr auto on_vectors(std::index_sequence<I...> /*components*/, const Arguments&... arguments) {
    using Computed = ElementOf<decltype(on_component<0>(arguments...))>;
    using T = std::conditional_t<std::same_as<Computed, bool> || std::same_as<Kept, bool>, Computed, Kept>;
    static_assert(std::integral<Computed> || std::same_as<Computed, T>,
                  "streamdsl: a vector keeps its component type, so this would narrow; convert with sd::cast<T>(...)");
    using Result = Vec<T, sizeof...(I)>;
    return Value<Result>(Fields<Result>{{read_cast<T>(on_component<I>(arguments...))...}});
  }
};

}  // namespace streamdsl::detail
