// Reductions along an axis, as lazy expressions.
#pragma once

#include "streamdsl/algorithm/along/shortcut.hpp"
#include "streamdsl/algorithm/extremes/extremes.hpp"

namespace streamdsl {
namespace detail {

template <Storable T>
struct Converted {
  constexpr Value<T> operator()(const auto& total) const {
    if constexpr (std::same_as<ElementOf<decltype(total)>, T>) {
      return total;
    } else {
      return cast<T>(total);
    }
  }
};

struct PositionOfEntry {
  constexpr auto operator()(const Value<std::uint64_t>& entry) const { return cast<std::int64_t>(entry & 0xffffffffU); }
  constexpr auto operator()(const Value<ulong2>& entry) const { return cast<std::int64_t>(entry.y); }
};

// As Entries, but with each element's position along one axis.
template <Node Source, bool Greatest, class Entry>
struct EntriesAlong : Wrapper<Source, Entry> {
  static constexpr int parameter_count = Source::parameter_count + 1;

  std::int32_t axis;

  EntriesAlong(Source operand, int along) : EntriesAlong::Wrapper(std::move(operand)), axis(along) {}

  static constexpr Value<Entry> lower(const Cursor& cursor, const auto& scope) {
    using T = Widened<ElementOf<detail::Lowered<Source>>>;
    const auto standing = cast<std::uint64_t>(standing_of<Greatest, T>(Source::lower(cursor, scope)));
    const Value<std::int32_t> chosen(declare_uniform<std::int32_t>(cursor.builder));
    Value<std::int32_t> position = cursor.coordinate(0);
    for (int other = 1; other < Source::rank; ++other) {
      position = streamdsl::select(chosen == other, cursor.coordinate(other), position);
    }
    return make_entry<Entry>(standing, cast<std::uint32_t>(position));
  }

  void bind(Call& call, Axes& shape) const {
    this->source.bind(call, shape);
    call.add_uniform(&axis);
  }
};

template <Lazy X>
int axis_along(const char* name, std::integral auto axis) {
  static_assert(rank_of<X> != 0, "streamdsl: a lambda sees one element, which has no axis; reduce outside sd::map");
  const int found = to_axis(name, to_coordinate(axis), rank_of<X>);
  RowsAlong<X>::check_axis(name, found);
  return found;
}

template <class Finish, Storable Total, Totalling Kind = Totalling::plain, Lazy X, class Operator, class Init = NoInit>
auto fold_along(const char* name, const X& x, std::integral auto axis, const Operator& op, const Init& init = {}) {
  return Deferred<Finish>::make(
      Folded<NodeOf<X>, Total, Kind, Operator, Init>(to_node(x), name, axis_along<X>(name, axis), op, init));
}

template <class Extreme, Lazy X>
auto extreme_along(const char* name, const X& x, std::integral auto axis) {
  static_assert(Scalar<Component<ElementOf<X>>>,
                "streamdsl: sd::min_along and sd::max_along take scalars and vectors; use sd::reduce_along");
  return fold_along<Converted<ElementOf<X>>, Widened<ElementOf<X>>>(name, x, axis, Extreme{});
}

template <bool Greatest, Lazy X>
auto position_along(const char* name, const X& x, std::integral auto axis) {
  static_assert(Scalar<ElementOf<X>>,
                "streamdsl: sd::argmin_along and sd::argmax_along take scalars; pass a member, or use sd::map");
  using Entry = std::conditional_t<sizeof(ElementOf<X>) <= 4, std::uint64_t, ulong2>;
  const EntriesAlong<NodeOf<X>, Greatest, Entry> entries(to_node(x), axis_along<X>(name, axis));
  return fold_along<PositionOfEntry, Entry>(name, entries, axis,
                                            std::conditional_t<Scalar<Entry>, minimum<>, LesserPair>{});
}

}  // namespace detail

/// The lazy fold of `init` and then each row along `axis`, in the type that `reduce` would give. The axis stays, with
/// extent 1, so the result broadcasts against `x`. A negative axis counts from the last.
/// Example: `sd::reduce_along(x, 1, 1, std::multiplies<>{})` is {{2}, {12}} for {{1, 2}, {3, 4}}.
template <Lazy X, class Init = ElementOf<X>, class Operator>
[[nodiscard]] auto reduce_along(const X& x, std::integral auto axis, const Init& init, const Operator& op) {
  using Total = detail::FoldType<ElementOf<X>, Init, Operator>;
  return detail::fold_along<detail::Converted<Total>, Total>("reduce_along", x, axis, op, init);
}

/// Likewise with no initial value. The rows must not be empty.
template <Lazy X, class Operator>
[[nodiscard]] auto reduce_along(const X& x, std::integral auto axis, const Operator& op) {
  return streamdsl::reduce_along(x, axis, detail::NoInit{}, op);
}

/// The lazy sum of each row along `axis`, in the type that `sum` would give.
/// Example: `p = x / sd::sum_along(x, -1)` makes each row add up to 1, in one pass over `x`.
template <Lazy X>
[[nodiscard]] auto sum_along(const X& x, std::integral auto axis) {
  using Total = typename detail::SumOf<ElementOf<X>>::Type;
  return detail::fold_along<detail::Converted<Total>, Total, detail::Totalling::sum>("sum_along", x, axis,
                                                                                     detail::Adding<Total>{});
}

template <Lazy X>
X sum(const X& x, std::int64_t /*axis*/) {
  static_assert(detail::never<X>, "streamdsl: sd::sum takes no axis; use sd::sum_along(x, axis)");
  return x;
}

/// That sum over the row's length. The mean of integers is a double, and that of an empty row is NaN.
template <Lazy X>
[[nodiscard]] auto mean_along(const X& x, std::integral auto axis) {
  static_assert(detail::Numeric<ElementOf<X>>,
                "streamdsl: sd::mean_along takes scalars, vectors, complex numbers and matrices; pass a member");
  if constexpr (std::integral<detail::NumberIn<ElementOf<X>>>) {
    return streamdsl::mean_along(cast<detail::WithNumbers<ElementOf<X>, double>>(x), axis);
  } else {
    using Total = typename detail::SumOf<ElementOf<X>>::Type;
    return detail::fold_along<detail::Converted<Total>, Total, detail::Totalling::mean>("mean_along", x, axis,
                                                                                        std::plus<>{});
  }
}

/// The least element of each row along `axis`. NaN is skipped unless all are. The rows must not be empty.
template <Lazy X>
[[nodiscard]] auto min_along(const X& x, std::integral auto axis) {
  return detail::extreme_along<minimum<>>("min_along", x, axis);
}

/// Likewise the greatest: `sd::max_along(x, 0)` is {{3, 4}} for {{1, 4}, {3, 2}}.
template <Lazy X>
[[nodiscard]] auto max_along(const X& x, std::integral auto axis) {
  return detail::extreme_along<maximum<>>("max_along", x, axis);
}

/// Where along `axis` each row has its first least element, as an `int64_t`. NaN is skipped unless all are.
template <Lazy X>
[[nodiscard]] auto argmin_along(const X& x, std::integral auto axis) {
  return detail::position_along<false>("argmin_along", x, axis);
}

/// Likewise its first greatest: `sd::argmax_along(x, 0)` is {{1, 0}} for {{1, 4}, {3, 2}}.
template <Lazy X>
[[nodiscard]] auto argmax_along(const X& x, std::integral auto axis) {
  return detail::position_along<true>("argmax_along", x, axis);
}

}  // namespace streamdsl
