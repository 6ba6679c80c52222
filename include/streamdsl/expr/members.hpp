// Gives the vectors and structs inside a lambda with captures their members and swizzles, each an expression too.
#pragma once

#include "streamdsl/expr/lazy_array.hpp"
#include "streamdsl/lang/subscript.hpp"

namespace streamdsl::detail {

template <class Source>
constexpr void refuse_reassignment() {
  static_assert(
      never<Source>,
      "streamdsl: an expression, or a value in a lambda with captures, cannot be reassigned; write to a stream "
      "or view, use sd::scatter to write at indices, or drop the captures and pass the scalars as arguments of "
      "sd::map");
}

// The base of an expression that looks like a view of its source, so that any assignment to it would read as a write.
template <class Derived, class T, int N>
struct ReadOnlyExpression : LazyArray<Derived, T, N> {
  ReadOnlyExpression() = default;
  ReadOnlyExpression(const ReadOnlyExpression&) = default;

  void operator=(const ReadOnlyExpression& /*other*/) const { refuse_reassignment<T>(); }

  template <class Source>
  void operator=(const Source& /*source*/) const {
    refuse_reassignment<Source>();
  }
};

// The T that lies `Offset` bytes into each element of Whole.
template <Node Whole, Storable T, std::size_t Offset>
struct MemberNode {
  using Lowered = Value<T>;
  static constexpr int rank = Whole::rank;
  static constexpr int parameter_count = Whole::parameter_count;
  static constexpr int node_count = Whole::node_count;
  static constexpr bool is_split = SplitNode<Whole>;

  Whole whole;

  static constexpr Value<T> lower(const Cursor& cursor, const auto& scope) {
    std::size_t first = 0;
    while (fields_of<ElementOf<detail::Lowered<Whole>>>[first].offset != Offset + fields_of<T>[0].offset) {
      ++first;
    }
    return Value<T>(Bound{read(Whole::lower(cursor, scope)).at + first});
  }

  void bind(Call& call, Axes& shape) const { whole.bind(call, shape); }
  void for_each_operand(const auto& visit) const { visit(whole); }
};

template <Node Whole, Storable T = ElementOf<Lowered<Whole>>, std::size_t Offset = 0>
struct Part;

template <Node Whole, std::size_t Offset>
struct PartsFrom {
  template <class Member, std::size_t MemberOffset>
  using Type = Part<Whole, Member, Offset + MemberOffset>;
};

// Each scalar holds a copy of the whole, so that it may outlive its struct. A struct has no member of its own, which
// could hide one of the user's.
template <Node Whole, Storable T, std::size_t Offset>
struct PartBase : Reflection<T>::template MembersAt<PartsFrom<Whole, Offset>::template Type>,
                  std::conditional_t<Vector<T>, Swizzles<Part<Whole, T, Offset>>, NoSwizzles<T>> {
  explicit PartBase(const Whole& whole) : PartBase(whole, MemberIndices<T>{}) {}

  friend const Whole& whole_of(const PartBase& part) { return whole_of(Reflection<T>::template get<0>(part)); }

 private:
  template <std::size_t... I>
  PartBase(const Whole& whole, std::index_sequence<I...> /*members*/)
      : Reflection<T>::template MembersAt<PartsFrom<Whole, Offset>::template Type>{
            Part<Whole, Member<T, I>, Offset + Reflection<T>::offsets[I]>(whole)...} {}
};

template <class T>
concept HasNamedMembers = Vector<T> || Algebraic<T> || DeclaredStruct<T>;

template <Node Whole, Storable T, std::size_t Offset>
requires(!HasNamedMembers<T>) class PartBase<Whole, T, Offset> {
 public:
  explicit PartBase(const Whole& whole) : whole_(whole) {}

  friend const Whole& whole_of(const PartBase& part) { return part.whole_; }

 private:
  Whole whole_;
};

// What the lambda sees of a node, or of a member of one. As an operand it is a bare node again, so the copies in its
// members do not multiply.
template <Node Whole, Storable T, std::size_t Offset>
struct Part : Expression<T, 0>, LiftedOperators<Part<Whole, T, Offset>, T>, PartBase<Whole, T, Offset> {
  using PartBase<Whole, T, Offset>::PartBase;
  Part(const Part&) = default;

  // It returns a reference, so that `return x = y;` reaches the message.
  const Part& operator=(const Part& /*other*/) const {
    refuse_reassignment<Part>();
    return *this;
  }

  template <class Source>
  const Part& operator=(const Source& /*source*/) const {
    refuse_reassignment<Source>();
    return *this;
  }

  template <AnyOperand Index>
  requires Vector<T> || is_std_array<T> || Matrix<T>
  auto operator[](const Index& index) const { return detail::invoke<Subscript>(*this, index); }

  friend auto leaf_of(const Part& part) {
    if constexpr (std::is_same_v<T, ElementOf<Lowered<Whole>>>) {
      return whole_of(part);
    } else {
      return MemberNode<Whole, T, Offset>{whole_of(part)};
    }
  }
};

template <int... Component>
struct Swizzle {
  template <class X>
  constexpr auto operator()(const X& vector) const {
    return Swizzler<X>::template pick<Component...>(vector);
  }
};

template <class Whole, class T, int N, std::size_t Offset>
struct Swizzler<Part<Whole, Vec<T, N>, Offset>> {
  template <int... Component>
  static auto pick(const Part<Whole, Vec<T, N>, Offset>& vector) {
    return detail::invoke<Swizzle<Component...>>(vector);
  }
};

// Only inside a lambda with captures has an expression rank 0.
template <Node X>
auto with_members(X node) {
  if constexpr (X::rank == 0 && Composite<ElementOf<Lowered<X>>>) {
    return Part<X>(node);
  } else {
    return node;
  }
}

}  // namespace streamdsl::detail
