// Branches and condition loops on the device.
#pragma once

#include <type_traits>

#include "streamdsl/lang/var.hpp"

namespace streamdsl {
namespace detail {

template <class Body>
constexpr void run_body(Builder& builder, Body& body) {
  static_assert(std::is_void_v<decltype(body())>,
                "streamdsl: the body of sd::if_ or sd::while_ cannot return a value; assign it to an it.var(...)");
  while (builder.next_run()) {
    body();
  }
}

template <class Condition>
constexpr Operand read_condition(const Condition& condition) {
  static_assert(Scalar<ElementOf<Condition>>, "streamdsl: a condition is one scalar; use sd::any or sd::all");
  return read_cast<bool>(condition);
}

struct NoElse {
  constexpr void operator()() const {}
};

// The condition is kept in a variable, and worked out before the loop and again at the end of each trip. It cannot
// be worked out at the top: its first value is what leads to the builder.
template <class Condition>
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): it is final, and never deleted through its base.
struct WhileLatch final : ir::Latch {
  Condition& condition;
  const Var<bool>& going;

  constexpr WhileLatch(Condition& test, const Var<bool>& variable) : condition(test), going(variable) {}
  constexpr void emit() const override { write_variables(going, value_of<bool>(read_condition(condition()))); }
};

}  // namespace detail

/// Runs `then` in the instances where the condition holds, and `otherwise` in the rest.
template <detail::Eager Condition, class Then, class Otherwise = detail::NoElse>
constexpr void if_(const Condition& condition, Then&& then, Otherwise&& otherwise = {}) {
  using detail::Op;
  const detail::Operand test = detail::read_condition(condition);
  detail::Builder* const builder = detail::builder_of(test);
  if (builder == nullptr) {
    test.bits != 0 ? void(then()) : void(otherwise());
    return;
  }
  const detail::ir::Id start = builder->open({.op = Op::if_begin, .operands = {test.id, -1, -1, -1}});
  detail::run_body(*builder, then);
  if constexpr (!std::same_as<Otherwise, detail::NoElse>) {
    builder->open_else();
    detail::run_body(*builder, otherwise);
  }
  detail::ir::Id first_effect = start + 1;
  while (first_effect < builder->code.size &&
         (!has_effect(builder->code[first_effect].op) || builder->code[first_effect].op == Op::else_begin)) {
    ++first_effect;
  }
  if (first_effect == builder->code.size) {
    builder->refuse(detail::Misuse::empty_branch);
  }
  builder->close(Op::if_end);
}

/// Repeats `body` while the lambda `condition` gives true.
template <class Condition, class Body>
constexpr void while_(Condition&& condition, Body&& body) {
  static_assert(std::is_invocable_v<Condition&>,
                "streamdsl: the condition of sd::while_ is a lambda, such as [&] { return i < n; }");
  static_assert(detail::Symbolic<decltype(condition())>,
                "streamdsl: the condition of sd::while_ must use a device value; for an endless loop, test an "
                "it.var(true)");
  const detail::Operand first = detail::read_condition(condition());
  if (first.builder == nullptr) {
    detail::fail(ErrorCode::invalid_argument, {"the condition of sd::while_ is constant; test an it.var(...)"});
  }
  detail::Builder& builder = *first.builder;
  const Var<bool> going(detail::Bound{detail::declare_variables<bool>(builder, {{first}}).at});
  const detail::WhileLatch<std::remove_reference_t<Condition>> latch(condition, going);
  builder.open({.op = detail::Op::loop_begin, .operands = {handle_of(going).id, -1, -1, -1}}, &latch);
  auto trip = [&] {
    static_assert(std::is_void_v<decltype(body())>, "streamdsl: the body of sd::while_ cannot return a value");
    body();
    latch.emit();
  };
  detail::run_body(builder, trip);
  builder.close(detail::Op::loop_end);
}

}  // namespace streamdsl
