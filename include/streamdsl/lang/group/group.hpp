// Groups of instances that share memory and wait for each other.
#pragma once

#include "streamdsl/core/uninitialized.hpp"
#include "streamdsl/lang/group/team.hpp"
#include "streamdsl/lang/instance.hpp"

namespace streamdsl {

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

  /// Gives every instance the fold of `init` and the group's values, in row-major order. It is a barrier.
  template <detail::Eager X, detail::Eager Init, class Operator>
  [[nodiscard]] constexpr auto reduce(const X& x, const Init& init, const Operator& op) const {
    using T = detail::FoldType<detail::ElementOf<X>, detail::ElementOf<Init>, Operator>;
    return detail::combine<T>(op, as<T>(init), total(as<T>(x), op));
  }

  /// Likewise, with no initial value.
  template <detail::Eager X, class Operator>
  [[nodiscard]] constexpr auto reduce(const X& x, const Operator& op) const {
    using T = detail::FoldType<detail::ElementOf<X>, detail::ElementOf<X>, Operator>;
    return total(as<T>(x), op);
  }

  /// Gives each instance the fold of `init` and the values before its own, in row-major order. It is a barrier.
  template <detail::Eager X, detail::Eager Init, class Operator>
  [[nodiscard]] constexpr auto exclusive_scan(const X& x, const Init& init, const Operator& op) const {
    using T = detail::FoldType<detail::ElementOf<X>, detail::ElementOf<Init>, Operator>;
    return detail::Scanning<T, size(), Extents...>(*builder_, detail::Ordering::all)
        .exclusive(as<T>(x), as<T>(init), op);
  }

  /// This instance's team. K is a power of two, up to 64, that divides `size()`.
  template <int K>
  [[nodiscard]] constexpr Team<K, Extents...> team() const {
    return Team<K, Extents...>(*builder_);
  }

 private:
  static constexpr int rank = sizeof...(Extents);

  template <class T, class Operator>
  [[nodiscard]] constexpr Value<T> total(const Value<T>& operand, const Operator& op) const {
    return detail::Folding<T, size(), Extents...>(*builder_, detail::Ordering::all).total(operand, op);
  }

  template <class T, class X>
  [[nodiscard]] constexpr Value<T> as(const X& x) const {
    return Value<T>(detail::read_as<T>(x, builder_));
  }

  detail::Builder* builder_;
};

}  // namespace streamdsl
