// Captures the operator of an algorithm.
#pragma once

#include <concepts>
#include <type_traits>

#include "streamdsl/expr/evaluate.hpp"
#include "streamdsl/expr/map.hpp"
#include "streamdsl/lang/convert.hpp"
#include "streamdsl/lang/operator_traits.hpp"

namespace streamdsl::detail {

// The expression `op(left, right)`. Small integers wrap back into their type, as with `+=`.
template <Storable T, class Operator>
auto operator_node(const Operator& op) {
  const auto node = streamdsl::map(OperatorTraits<Operator>::generic(op), StreamLeaf<T, 1>{}, StreamLeaf<T, 1>{});
  if constexpr (std::integral<T> && std::integral<ElementOf<decltype(node)>>) {
    return cast<T>(node);
  } else {
    return node;
  }
}

constexpr bool captures_only_values(const ir::Program& program, int operand_count) {
  for (int number = 1 + operand_count; number < program.parameter_count; ++number) {
    if (program.resources[number].role != ir::Role::uniform) {
      return false;
    }
  }
  return !program.contains(Op::index);
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, class Operator>
class BoundOperator {
  using Root = decltype(operator_node<T>(std::declval<const Operator&>()));
  static_assert(is_assignable<Lowered<Root>, T>,
                "streamdsl: the operator must return the element type; use sd::cast<T>");
  using Tracer = ExpressionTracer<T, 1, Root>;
  static_assert(captures_only_values(ir::program_of<Tracer>, 2),
                "streamdsl: an operator may capture values, but not streams");

 public:
  static constexpr const ir::Program* code = &ir::program_of<Tracer>;

  template <class Identity>
  BoundOperator(const char* name, const Identity& identity, const Operator& op)
      : identity_(to_identity(name, identity)), root_(operator_node<T>(op)), call_(name) {
    Axes shape;
    call_.add_uniform(&identity_);
    root_.bind(call_, shape);
  }

  [[nodiscard]] const T& identity() const { return identity_; }

  [[nodiscard]] OperatorInfo info() const {
    OperatorInfo info{&expression_kernel<T, 1, Root>, nullptr, call_.regions()};
    if constexpr (!OperatorTraits<Operator>::commutes) {
      info.run_on_pairs = &cpu::run_row<cpu::Plan<&ir::program_of<Tracer>, 1, 2>>;
    }
    return info;
  }

 private:
  // One scalar serves for a whole vector.
  template <class Identity>
  static T to_identity(const char* name, const Identity& identity) {
    static_assert(OnHost<Identity>, "streamdsl: the identity is a host value, such as 0");
    if constexpr (Vector<T> && Scalar<Identity>) {
      return make<T>(identity);
    } else if constexpr (Scalar<T> && std::floating_point<Identity>) {
      return cast<T>(identity);
    } else {
      return host_value_as<T>(name, identity);
    }
  }

  T identity_;
  Root root_;
  CallOf<1 + Root::parameter_count> call_;
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail
