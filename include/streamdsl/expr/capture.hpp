// A lambda with captures cannot run at compile time. It is called on placeholders instead, and the tree that it
// returns, in which each capture is a uniform, stands in for it.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "streamdsl/expr/apply.hpp"

namespace streamdsl::detail {

// Names an operand of the lambda F, so that lambdas can nest.
template <class F, std::size_t Position>
struct OperandOf {};

template <class Name, Storable T, class Outer>
struct Scope {
  Fields<T> fields;
  const Outer& outer;

  // The field that starts `offset` bytes into the operand.
  template <class Wanted>
  [[nodiscard]] constexpr Operand field_at(std::size_t offset) const {
    if constexpr (std::is_same_v<Wanted, Name>) {
      std::size_t field = 0;
      while (fields_of<T>[field].offset != offset) {
        ++field;
      }
      return fields.at[field];
    } else {
      return outer.template field_at<Wanted>(offset);
    }
  }
};

template <class Name, Storable T, std::size_t Offset = 0>
struct Placeholder;

template <class Name, class T, std::size_t Offset>
struct PlaceholderMembers {};

template <class Name, std::size_t Offset>
struct MemberPlaceholder {
  template <class Member, std::size_t MemberOffset>
  using Type = Placeholder<Name, Member, Offset + MemberOffset>;
};

template <class Name, Composite T, std::size_t Offset>
struct PlaceholderMembers<Name, T, Offset>
    : Reflection<T>::template MembersAt<MemberPlaceholder<Name, Offset>::template Type>,
      std::conditional_t<Vector<T>, Swizzles<Placeholder<Name, T, Offset>>, NoSwizzles<T>> {};

// The node behind a Placeholder. It is a type apart, so that its members hide none of a user's struct.
template <class Name, Storable T, std::size_t Offset>
struct PlaceholderLeaf {
  using Lowered = Value<T>;
  static constexpr int rank = 0;
  static constexpr int parameter_count = 0;
  static constexpr int node_count = 1;

  static constexpr Value<T> lower(const Cursor& /*cursor*/, const auto& scope) {
    Fields<T> fields;
    for (std::size_t field = 0; field < field_count<T>; ++field) {
      fields.at[field] = scope.template field_at<Name>(Offset + fields_of<T>[field].offset);
    }
    return Value<T>(fields);
  }

  void bind(Call& /*call*/, Axes& /*shape*/) const {}
};

template <class Name, Storable T, std::size_t Offset>
struct Placeholder : Expression<T, 0>, PlaceholderMembers<Name, T, Offset> {
  template <class X>
  void operator=(const X& /*x*/) const {
    static_assert(never<X>,
                  "streamdsl: a lambda with captures is one expression, and cannot reassign; drop the captures, and "
                  "pass the scalars as arguments of sd::map");
  }

  friend PlaceholderLeaf<Name, T, Offset> leaf_of(const Placeholder& /*placeholder*/) { return {}; }
};

template <class Name, class T, int N, std::size_t Offset>
struct Swizzler<Placeholder<Name, Vec<T, N>, Offset>> {
  template <int... Component>
  static auto pick(const Placeholder<Name, Vec<T, N>, Offset>& vector) {
    return make<Vec<T, sizeof...(Component)>>(component<Component>(vector)...);
  }
};

// Evaluates `First` once, and then `Body`, in which placeholders called `Name` stand for it.
template <class Name, Node First, Node Body>
struct Let : Expression<ElementOf<Lowered<Body>>, Operands<First, Body>::rank>, Operands<First, Body> {
  using Lowered = Value<ElementOf<detail::Lowered<Body>>>;

  template <class Outer>
  static constexpr Lowered lower(const Cursor& cursor, const Outer& outer) {
    const Scope<Name, ElementOf<detail::Lowered<First>>, Outer> scope{read(First::lower(cursor, outer)), outer};
    return Body::lower(cursor, scope);
  }
};

// Host arguments reach the lambda as they are, like its captures.
template <class F, std::size_t Position, class X>
decltype(auto) stand_in(const X& x) {
  if constexpr (Lazy<X>) {
    return Placeholder<OperandOf<F, Position>, ElementOf<X>>{};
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
    return Let<OperandOf<F, Position>, NodeOf<First>, decltype(inner)>{
        {}, {boost::hana::make_basic_tuple(to_node(first), std::move(inner))}};
  } else {
    return inner;
  }
}

template <class F, std::size_t... Position, class... Arguments>
auto capture(const F& f, std::index_sequence<Position...> /*positions*/, const Arguments&... arguments) {
  return with_operands<F, 0>(to_node(f(stand_in<F, Position>(arguments)...)), arguments...);
}

}  // namespace streamdsl::detail
