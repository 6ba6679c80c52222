// A lambda with captures cannot run at compile time. It is called on placeholders instead, and the tree that it
// returns, in which each capture is a uniform, stands in for it.
#pragma once

#include "streamdsl/expr/apply.hpp"

namespace streamdsl::detail {

// Names an operand of the lambda F, so that lambdas can nest.
template <class F, std::size_t Position>
struct OperandOf {};

template <class Name, Storable T, class Outer>
struct Scope {
  Fields<T> fields;
  const Outer& outer;

  template <class Wanted>
  [[nodiscard]] constexpr const auto& find() const {
    if constexpr (std::is_same_v<Wanted, Name>) {
      return fields;
    } else {
      return outer.template find<Wanted>();
    }
  }
};

template <class Name, Storable T>
struct Placeholder {
  using Lowered = Value<T>;
  static constexpr int rank = 0;
  static constexpr int parameter_count = 0;
  static constexpr int node_count = 1;

  static constexpr Value<T> lower(const Cursor& /*cursor*/, const auto& scope) {
    return Value<T>(scope.template find<Name>());
  }

  void bind(Call& /*call*/, Axes& /*shape*/) const {}
};

// Evaluates `First` once, and then `Body`, in which placeholders called `Name` stand for it.
template <class Name, Node First, Node Body>
struct Let : LazyArray<Let<Name, First, Body>, ElementOf<Lowered<Body>>, Operands<First, Body>::rank>,
             Operands<First, Body> {
  using Lowered = Value<ElementOf<detail::Lowered<Body>>>;

  template <class Outer>
  static constexpr Lowered lower(const Cursor& cursor, const Outer& outer) {
    const Scope<Name, ElementOf<detail::Lowered<First>>, Outer> scope{read(First::lower(cursor, outer)), outer};
    return Body::lower(cursor, scope);
  }

  STREAMDSL_DETAIL_INNER_NODE(Let, Operands<First, Body>)
};

template <class F, class... Given>
constexpr bool check_lambda() {
  constexpr bool callable = std::is_invocable_v<const F&, Given...>;
  static_assert(callable,
                "streamdsl: the lambda given to sd::map or an algorithm needs one parameter for each argument, each "
                "`auto` or `sd::Element<T> auto`, and a body that compiles for them; there, build a complex number, a "
                "vector, a matrix or a struct with sd::make<T>(...), and index a stream with sd::gather");
  if constexpr (callable) {
    using Result = std::invoke_result_t<const F&, Given...>;
    constexpr bool returns_element = Eager<Result> || (Lazy<Result> && (Lazy<Given> || ...));
    static_assert(returns_element, "streamdsl: the lambda must return an element, such as a scalar, a Vec or a struct");
    return returns_element;
  }
  return false;
}

// Host arguments reach the lambda as they are, like its captures.
template <class F, std::size_t Position, class X>
decltype(auto) stand_in(const X& x) {
  if constexpr (Lazy<X>) {
    using Leaf = Placeholder<OperandOf<F, Position>, ElementOf<X>>;
    return Part<Leaf>(Leaf{});
  } else {
    return x;
  }
}

template <class F, std::size_t Position, Node Body>
Body with_operands(const Body& body) {
  return body;
}

template <class F, std::size_t Position, Node Body, class First, class... Rest>
auto with_operands(const Body& body, const First& first, const Rest&... rest) {
  auto inner = with_operands<F, Position + 1>(body, rest...);
  if constexpr (Lazy<First>) {
    return Let<OperandOf<F, Position>, NodeOf<First>, decltype(inner)>(std::in_place, to_node(first), std::move(inner));
  } else {
    return inner;
  }
}

template <class F, std::size_t... Position, class... Arguments>
auto capture(const F& f, std::index_sequence<Position...> /*positions*/, const Arguments&... arguments) {
  if constexpr (check_lambda<F, decltype(stand_in<F, Position>(arguments))...>()) {
    return with_members(with_operands<F, 0>(to_node(f(stand_in<F, Position>(arguments)...)), arguments...));
  }
}

}  // namespace streamdsl::detail
