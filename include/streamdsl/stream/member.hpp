// sd::member and sd::get, which reach a member of anything, and the structured bindings that go through sd::get.
#pragma once

#include "streamdsl/core/adapted_struct.hpp"
#include "streamdsl/core/tuple.hpp"
#include "streamdsl/expr/lazy_array.hpp"
#include "streamdsl/expr/pick_member.hpp"
#include "streamdsl/stream/view.hpp"

namespace streamdsl {
namespace detail {

template <class Whole, class Among>
using PickedFrom = typename Among::template Type<ElementOf<Whole>>;

// One member of each element of Whole, which is a view or another of these. To set it, each element is rewritten.
template <class Whole, class Among>
class MemberView : public LazyArray<MemberView<Whole, Among>, PickedFrom<Whole, Among>, rank_of<Whole>> {
 public:
  MemberView(Whole whole, int number) : whole_(std::move(whole)), number_(number) {}
  MemberView(const MemberView&) = default;

  template <class X>
  void assign(const X& x) const {
    if constexpr (OnHost<X>) {
      replace(host_value_as<PickedFrom<Whole, Among>>("assignment", x));
    } else {
      replace(x);
    }
  }

  template <class X = PickedFrom<Whole, Among>>
  void operator=(const X& x) && {
    assign(x);
  }
  void operator=(const MemberView& other) && { assign(other); }

  template <class X>
  void operator=(const X& /*x*/) & {
    static_assert(
        never<X>,
        "streamdsl: assigning to a named view could mean two things; write its elements with view.assign(...)");
  }

  friend auto leaf_of(const MemberView& view) {
    return Deferred<typename Among::Read>::make(view.whole_, view.number_);
  }

 private:
  void replace(const auto& x) const { whole_.assign(Deferred<typename Among::Replace>::make(whole_, number_, x)); }

  Whole whole_;
  int number_;
};

template <class X>
inline constexpr bool is_member_view = false;
template <class Whole, class Among>
inline constexpr bool is_member_view<MemberView<Whole, Among>> = true;

template <class Whole, class Among>
struct Updater<MemberView<Whole, Among>> {
  template <class F>
  static void update(const MemberView<Whole, Among>& left, const auto& right) {
    left.assign(detail::invoke<F>(left, right));
  }
};

// X is as a forwarding reference deduces it.
template <class Among, class X>
constexpr decltype(auto) pick_member(std::remove_reference_t<X>& x, int number) {
  if constexpr (Symbolic<X> && std::is_lvalue_reference_v<X>) {
    return Among::find(x, number);
  } else if constexpr (std::is_base_of_v<ReadsVariable, X>) {
    // A structured binding of an InOut's copy is as frozen as the copy.
    const auto& found = Among::find(x, number);
    return Var<PickedFrom<X, Among>>(Bound{copy_variables(found, handles_of(found).at[0].bits).at});
  } else if constexpr (Symbolic<X>) {
    return std::remove_cvref_t<decltype(Among::find(x, number))>(Among::find(x, number));
  } else if constexpr (is_member_view<std::remove_cvref_t<X>>) {
    return MemberView<std::remove_cvref_t<X>, Among>(x, number);
  } else if constexpr (Writable<X> && !owns_storage<X>) {
    using Whole = View<ElementOf<X>, rank_of<X>>;
    return MemberView<Whole, Among>(Whole(window_of(x)), number);
  } else {
    return Deferred<typename Among::Read>::make(x, number);
  }
}

template <class X>
concept HasNumberedMembers = AnyOperand<X> &&(Sequence<ElementOf<X>> || AdaptedStruct<ElementOf<X>>);

// The host's own arrays and structs have structured bindings already.
template <class X>
concept Bindable =
    !std::is_const_v<X> && (is_tuple<X> || ((Symbolic<X> || (Lazy<X> && rank_of<X> == 0)) && HasNumberedMembers<X>));

}  // namespace detail

/// A member of a struct, of a device value, or of each element of an expression: `sd::member(x, &Particle::mass)`.
/// It can be assigned to if `x` can.
template <detail::AnyOperand X, class Declared, class Struct>
constexpr decltype(auto) member(X&& x, Declared Struct::*pointer) {
  using T = ElementOf<X>;
  constexpr bool is_own = std::is_base_of_v<Struct, T> && !std::is_function_v<Declared>;
  static_assert(is_own, "streamdsl: sd::member takes a pointer to a data member of the element's own type");
  if constexpr (is_own && detail::OnHost<X>) {
    return (std::forward<X>(x).*pointer);
  } else if constexpr (is_own) {
    using Among = decltype(detail::candidates_for<T, detail::AsElement<Declared>>());
    return detail::pick_member<Among, X>(x, Among::template number_of<T>(pointer));
  }
}

/// Likewise member I of a Tuple, an array or a Boost.Hana Struct.
template <std::size_t I, detail::HasNumberedMembers X>
constexpr decltype(auto) get(X&& x) {
  using Reflected = detail::Reflection<ElementOf<X>>;
  static_assert(I < Reflected::count, "streamdsl: sd::get<I> counts from 0, and there is no such member");
  if constexpr (!detail::OnHost<X>) {
    return detail::pick_member<detail::Candidates<I>, X>(x, I);
  } else if constexpr (std::is_lvalue_reference_v<X>) {
    return Reflected::template get<I>(x);
  } else {
    return std::move(Reflected::template get<I>(x));
  }
}

}  // namespace streamdsl

template <streamdsl::detail::Bindable X>
struct std::tuple_size<X>
    : std::integral_constant<std::size_t, streamdsl::detail::Reflection<streamdsl::ElementOf<X>>::count> {};

template <std::size_t I, streamdsl::detail::Bindable X>
struct std::tuple_element<I, X> : std::remove_reference<decltype(streamdsl::get<I>(std::declval<X&>()))> {};
