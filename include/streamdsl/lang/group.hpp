// Groups of instances that share memory and wait for each other.
#pragma once

#include <cstdint>

#include "streamdsl/lang/control.hpp"
#include "streamdsl/lang/instance.hpp"
#include "streamdsl/lang/operator_traits.hpp"

namespace streamdsl {

/// Asks for a shared array that is not zeroed first.
inline constexpr struct Uninitialized {
} uninitialized;

namespace detail {

// A user's operator, with its result brought back to the element type. Small integers wrap, as `a += b` does.
template <Storable T, class Operator>
constexpr Value<T> combine(const Operator& op, const Value<T>& left, const Value<T>& right) {
  const auto result = OperatorTraits<Operator>::generic(op)(left, right);
  if constexpr (std::integral<T> && std::integral<ElementOf<decltype(result)>>) {
    return scalar_cast<T>(result);
  } else {
    return Value<T>(result);
  }
}

}  // namespace detail

/// A parameter that takes no argument. It fixes the shape of the kernel's groups, and so its rank.
template <int... Extents>
class Group {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank && ((Extents > 0) && ...) &&
                    (Extents * ...) <= 1024,
                "streamdsl: a Group has one to four extents, and 1 to 1024 instances");

 public:
  constexpr explicit Group(detail::Builder& builder) : builder_(&builder) {
    builder.group = {rank, {Extents...}};
    builder.least_rank = rank;
  }

  /// The number of instances in a group.
  [[nodiscard]] static constexpr int size() { return (Extents * ...); }

  /// This instance's position within its group.
  [[nodiscard]] constexpr Value<std::int32_t> index(int axis) const {
    return detail::query_axis(*builder_, detail::Op::group_index, axis);
  }

  /// This group's position among the groups.
  [[nodiscard]] constexpr Value<std::int32_t> id(int axis) const {
    return detail::query_axis(*builder_, detail::Op::group_id, axis);
  }

  /// An array shared by the group, which starts as zeros. Its indices clamp.
  template <Storable T, int... ArrayExtents>
  [[nodiscard]] constexpr auto shared() const {
    if (builder_->in_loop()) {
      builder_->refuse(detail::Misuse::zeroed_array_in_loop);
    }
    const auto array = shared<T, ArrayExtents...>(uninitialized);
    builder_->resources.back().zeroed = true;
    return array;
  }

  template <Storable T, int... ArrayExtents>
  [[nodiscard]] constexpr auto shared(Uninitialized /*tag*/) const {
    return detail::Array<T, sizeof...(ArrayExtents)>(
        detail::declare_array<T, ArrayExtents...>(*builder_, detail::ir::Role::shared_array));
  }

  /// Waits for the whole group. Its writes to shared arrays and scatter streams are then visible within it.
  constexpr void barrier() const { builder_->emit({.op = detail::Op::barrier}); }

  /// Folds every instance's value in row-major order, and gives all of them the result. It is a barrier.
  template <detail::Eager X, detail::Eager Identity, class Operator>
  [[nodiscard]] constexpr auto reduce(const X& x, const Identity& identity, const Operator& op) const {
    using T = detail::ElementOf<X>;
    const auto cells = publish<T>(x);
    // In each round, the first instances fold `fan` neighbouring results into the first of them.
    for (int span = 1; span < size(); span *= fan) {
      if_(flat_index() < runs(span * fan), [&] {
        const auto first = flat_index() * (span * fan);
        Value<T> total = cells(first);
        for (int offset = span; offset < span * fan && offset < size(); offset += span) {
          total = detail::combine<T>(op, total, cell_or<T>(identity, cells, first + offset, span * fan));
        }
        cells(first) = total;
      });
      barrier();
    }
    const Value<T> total = cells(0);
    barrier();
    return total;
  }

  /// Gives each instance the fold of the values before it in row-major order. It is a barrier.
  template <detail::Eager X, detail::Eager Identity, class Operator>
  [[nodiscard]] constexpr auto exclusive_scan(const X& x, const Identity& identity, const Operator& op) const {
    using T = detail::ElementOf<X>;
    const auto cells = publish<T>(x);
    const auto self = flat_index();
    Value<T> running = x;
    for (int span = 1; span < size(); span *= 2) {
      running = streamdsl::select(self >= span, detail::combine<T>(op, cells(self - span), running), running);
      barrier();
      cells(self) = running;
      barrier();
    }
    const Value<T> before = streamdsl::select(self > 0, cells(self - 1), Value<T>(identity));
    barrier();
    return before;
  }

 private:
  static constexpr int rank = sizeof...(Extents);
  static constexpr int fan = 4;

  static constexpr int runs(int length) { return (size() + length - 1) / length; }

  [[nodiscard]] constexpr Value<std::int32_t> flat_index() const {
    Value<std::int32_t> flat = 0;
    int axis = 0;
    ((flat = flat * Extents + index(axis++)), ...);
    return flat;
  }

  template <class T>
  [[nodiscard]] constexpr detail::Array<T, 1> publish(const Value<T>& value) const {
    const detail::Array<T, 1> cells(
        detail::declare_array<T, size()>(*builder_, detail::ir::Role::shared_array).unchecked());
    cells(flat_index()) = value;
    barrier();
    return cells;
  }

  // The last run of a round is short unless `length` divides the group.
  template <class T>
  static constexpr Value<T> cell_or(const Value<T>& identity, const detail::Array<T, 1>& cells,
                                    const Value<std::int32_t>& position, int length) {
    const Value<T> cell = cells(position);
    return size() % length == 0 || length > size() ? cell : streamdsl::select(position < size(), cell, identity);
  }

  detail::Builder* builder_;
};

}  // namespace streamdsl
