// Captures the comparator of an algorithm, and gives the standard ones the order of sd::sort.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/extremes/extremes.hpp"
#include "streamdsl/algorithm/sort/order.hpp"

namespace streamdsl::detail {

// The order of a radix sort, as a comparator.
template <SortOrder Order>
struct ComesBefore {
  template <class Left, class Right>
  constexpr Value<bool> operator()(const Value<Left>& left, const Value<Right>& right) const {
    if constexpr (Scalar<Left> && Scalar<Right>) {
      return by_value(left, right);
    } else {
      static_assert(std::same_as<Left, Right>,
                    "streamdsl: only scalars of different types have an order; convert with sd::cast<T>, or give a "
                    "comparator");
      return by_fields<Left>(read(left), read(right), std::make_index_sequence<field_count<Left>>{});
    }
  }

 private:
  static constexpr bool falls = Order == SortOrder::descending;

  // Floats go by their bits, since a GPU may take a subnormal number for zero.
  template <Scalar Left, Scalar Right>
  static constexpr Value<bool> by_value(const Value<Left>& left, const Value<Right>& right) {
    using Common = Promoted<Value<Left>, Value<Right>>;
    if constexpr (std::floating_point<Common>) {
      return standing_of<falls, Common>(cast<Common>(left)) < standing_of<falls, Common>(cast<Common>(right));
    } else if constexpr (falls) {
      return right < left;
    } else {
      return left < right;
    }
  }

  template <Scalar Field>
  static constexpr Value<bool> by_field(const Operand& left, const Operand& right, const Value<bool>& if_equal) {
    const Value<Field> first = value_of<Field>(left);
    const Value<Field> second = value_of<Field>(right);
    return by_value(first, second) || (if_equal && !by_value(second, first));
  }

  template <class T, std::size_t... FromLast>
  static constexpr Value<bool> by_fields(const Fields<T>& left, const Fields<T>& right,
                                         std::index_sequence<FromLast...> /*fields*/) {
    constexpr std::size_t last = sizeof...(FromLast) - 1;
    Value<bool> before = false;
    // A list, since there may be more fields than a fold expression takes.
    [[maybe_unused]] const bool done[] = {(before = by_field<Stored<fields_of<T>[last - FromLast].type>>(
                                               left.at[last - FromLast], right.at[last - FromLast], before),
                                           true)...};
    return before;
  }
};

// std::less<int> cannot take device values, so they convert and go to a comparator that can.
template <class T, class Generic>
struct ComparedAs {
  constexpr auto operator()(const auto& left, const auto& right) const {
    return Generic{}(cast<T>(left), cast<T>(right));
  }
};

template <class Less>
struct ComparatorTraits {
  static constexpr const Less& generic(const Less& less) { return less; }
};

template <NaturalOrder<void> Less>
struct ComparatorTraits<Less> {
  static constexpr ComesBefore<order_of<Less>> generic(const Less& /*less*/) { return {}; }
};

template <template <class> class Standard, Storable T>
requires IsAmong<Standard<void>, std::less<>, std::greater<>, std::less_equal<>, std::greater_equal<>>
struct ComparatorTraits<Standard<T>> {
  using Generic = std::remove_cvref_t<decltype(ComparatorTraits<Standard<void>>::generic({}))>;
  static constexpr ComparedAs<T, Generic> generic(const Standard<T>& /*less*/) { return {}; }
};

// The expression `less(left, right)`.
template <class Less>
auto comparison(const Less& less, const Lazy auto& left, const Lazy auto& right) {
  const auto test = streamdsl::map(ComparatorTraits<Less>::generic(less), left, right);
  static_assert(std::same_as<ElementOf<decltype(test)>, bool>,
                "streamdsl: the comparator must return one condition, such as a.x < b.x, and not a number");
  return to_node(cast<bool>(test));
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, class Less>
class BoundComparator {
  using Root = decltype(comparison(std::declval<const Less&>(), StreamLeaf<T, 1>{}, StreamLeaf<T, 1>{}));

 public:
  static constexpr const ir::Program* code = &ir::program_of<ExpressionTracer<bool, 1, Root>>;
  static_assert(captures_only_values(*code, 2),
                "streamdsl: a comparator may capture values, but not streams; gather the keys first, and use "
                "sd::sort_by_key");

  BoundComparator(const char* name, const Less& less)
      : root_(comparison(less, StreamLeaf<T, 1>{}, StreamLeaf<T, 1>{})), call_(name) {
    Axes shape;
    call_.skip();
    root_.bind(call_, shape);
    call_.check_host_values(kernel);
  }

  [[nodiscard]] OperatorInfo info() const { return {&kernel, nullptr, call_.regions()}; }

 private:
  // It only ever runs inlined, so it needs no native code of its own.
  static constexpr KernelInfo kernel{code, 1, ir::profile_of(*code), nullptr, 1, 0, cpu::host_value_check<code>()};

  Root root_;
  CallOf<1 + Root::parameter_count> call_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
