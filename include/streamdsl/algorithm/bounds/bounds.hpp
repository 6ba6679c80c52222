// Binary searches, as expressions.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/merge/comparator.hpp"
#include "streamdsl/lang/instance.hpp"

namespace streamdsl {
namespace detail {

enum class Side : std::uint8_t { lower, upper };

// The names of the two placeholders that a search compares.
struct Sought {};
struct Probed {};

// How many of the first elements of Sorted lie before the one that is sought. `Test` is their comparison, in the order
// that the side asks for.
template <Side side, Node Sorted, Node Test>
struct Search {
  using Lowered = Value<std::int32_t>;
  static constexpr int rank = 0;
  static constexpr int parameter_count = Sorted::parameter_count + Test::parameter_count + 1;
  static constexpr int node_count = Sorted::node_count + Test::node_count + 1;

  Sorted sorted;
  Test test;

  // Every search makes the same number of steps, whatever it finds, so unsorted elements do no harm. The loop is not a
  // Range, whose body a rehearsal would leave out, and with it the parameters that are declared there.
  template <class Outer>
  static constexpr Lowered lower(const Cursor& cursor, const Outer& outer) {
    Builder& builder = cursor.builder;
    const Value<int2> length_and_steps(declare_uniform<int2>(builder));
    Var<std::int32_t> found = Instance(builder).var(0);
    const ir::Id first = builder.constant(Type::i32, 0);
    const ir::Id end = handle_of(length_and_steps.y).id;
    const ir::Id counter =
        builder.open({.op = Op::count_begin, .type = Type::i32, .operands = {first, end, -1, -1}}, Caller::here());
    const Lowered open = length_and_steps.x >> value_of<std::int32_t>({&builder, counter});
    const Lowered beyond = found + (open - (open >> 1));
    const Lowered position[] = {beyond - 1};
    const Scope<Probed, ElementOf<detail::Lowered<Sorted>>, Outer> scope{
        read(Sorted::lower({builder, 1, position}, outer)), outer};
    const Value<bool> answer = Test::lower(cursor, scope);
    found = streamdsl::select(side == Side::lower ? answer : !answer, beyond, found);
    builder.close(Op::loop_end);
    return found;
  }

  void bind(Call& call, Axes& shape) const {
    const int number = call.reserve(1);
    Axes from;
    sorted.bind(call, from);
    const auto length = static_cast<std::int32_t>(from[0]);
    call.set_copy(number, int2{length, length == 0 ? 0 : floor_log2(length) + 1});
    test.bind(call, shape);
  }

  void for_each_operand(const auto& visit) const {
    visit(sorted);
    visit(test);
  }
};

template <class Name, Lazy X>
auto placeholder_for() {
  using Leaf = Placeholder<Name, ElementOf<X>>;
  return Part<Leaf>(Leaf{});
}

template <Side side, Lazy Sorted, Lazy X, class Less>
auto search(const Sorted& sorted, const X& x, const Less& less) {
  static_assert(OperandCheck<Sorted>::passes && check_flat<Sorted>());
  const auto test = [&] {
    if constexpr (side == Side::lower) {
      return comparison(less, placeholder_for<Probed, Sorted>(), placeholder_for<Sought, X>());
    } else {
      return comparison(less, placeholder_for<Sought, X>(), placeholder_for<Probed, Sorted>());
    }
  }();
  using Body = Search<side, NodeOf<Sorted>, std::remove_const_t<decltype(test)>>;
  return Let<Sought, NodeOf<X>, Body>(std::in_place, to_node(x), Body{to_node(sorted), test});
}

template <class X>
constexpr bool check_sought() {
  static_assert(
      Lazy<X>,
      "streamdsl: sd::lower_bound and sd::upper_bound look for the elements of a stream or an expression; put "
      "one value in a stream, as in sd::Stream<T>{value}");
  return Lazy<X>;
}

}  // namespace detail

/// For each element of `x`, the first position at which it could go into `sorted`, which is sorted by `less`. It is a
/// lazy expression of `int`, with the shape of `x`. Example: in {1, 3, 3}, the elements {3, 4} give {1, 3}.
template <Lazy Sorted, class X, class Less = std::less<>>
[[nodiscard]] auto lower_bound(const Sorted& sorted, const X& x, Less&& less = {}) {
  if constexpr (detail::check_sought<X>()) {
    return detail::search<detail::Side::lower>(sorted, x, less);
  }
}

/// Likewise the last position: in {1, 3, 3}, the elements {3, 0} give {3, 0}.
template <Lazy Sorted, class X, class Less = std::less<>>
[[nodiscard]] auto upper_bound(const Sorted& sorted, const X& x, Less&& less = {}) {
  if constexpr (detail::check_sought<X>()) {
    return detail::search<detail::Side::upper>(sorted, x, less);
  }
}

// An unqualified call with std::greater finds the standard searches too, which would take two streams of one type for
// iterators. `Less&&` fits better than they do, unless the comparator is const. Then these two are more specialised.
template <template <class, int> class Elements, class T, class Less>
requires Lazy<Elements<T, 1>>
[[nodiscard]] auto lower_bound(const Elements<T, 1>& sorted, const Elements<T, 1>& x, const Less& less) {
  return detail::search<detail::Side::lower>(sorted, x, less);
}

template <template <class, int> class Elements, class T, class Less>
requires Lazy<Elements<T, 1>>
[[nodiscard]] auto upper_bound(const Elements<T, 1>& sorted, const Elements<T, 1>& x, const Less& less) {
  return detail::search<detail::Side::upper>(sorted, x, less);
}

}  // namespace streamdsl
