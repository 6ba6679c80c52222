// Mistakes found while a kernel is captured, and the compile error for each.
#pragma once

#include "streamdsl/ir/obstacles.hpp"

namespace streamdsl::detail::ir {

enum class Misuse {
  none,
  value_left_scope,
  native_jump,
  jump_outside_loop,
  empty_branch,
  endless_loop,
  value_renamed,
  host_state_changed,
  output_unset,
  output_untouched,
  input_assigned,
  divergent_barrier,
  literal_does_not_fit,
  no_such_axis,
  zero_step,
  wrote_to_copy,
  atomic_on_variable,
  tangled_update,
  zeroed_array_in_loop,
  bad_format,
  too_long,
  too_deep,
  not_constant,
#define STREAMDSL_DETAIL_ROW(name, text) name,
  STREAMDSL_DETAIL_OBSTACLES(STREAMDSL_DETAIL_ROW)
#undef STREAMDSL_DETAIL_ROW
};

// Not being constexpr, it makes the compiler list the calls that led to it.
inline void the_mistake_is_in_one_of_these_calls() {}

// The compiler shows both arguments above the message. The line is 0 outside any loop or branch.
template <Misuse Found, int InLoopOrBranchAtLine>
constexpr bool report() {
  using enum Misuse;
  static_assert(Found != value_left_scope,
                "streamdsl: a value is used outside the loop or branch that computed it; keep it in it.var(...)");
  static_assert(Found != native_jump,
                "streamdsl: a native break or return leaves a device loop; use it.break_() or it.return_()");
  static_assert(Found != jump_outside_loop,
                "streamdsl: it.break_() and it.continue_() need an enclosing it.range or sd::while_ loop");
  static_assert(Found != empty_branch,
                "streamdsl: the body of sd::if_ does nothing on the device; to leave, use it.return_(), it.break_() "
                "or it.continue_(), and to change a value, make it with it.var(...). If a native condition empties it, "
                "test that first");
  static_assert(Found != endless_loop,
                "streamdsl: the body of sd::while_ does nothing on the device, so the loop cannot end; to change a "
                "value, make it with it.var(...)");
  static_assert(Found != value_renamed,
                "streamdsl: a Value is assigned inside a device loop or branch, but was made outside it; keep it in "
                "it.var(...)");
  static_assert(Found != host_state_changed,
                "streamdsl: a host variable or Value changes inside a device loop or branch; make it with it.var(...)");
  static_assert(Found != output_unset && Found != output_untouched,
                "streamdsl: an Out is not set on every path; set it before any branch, loop or return, or use InOut");
  static_assert(Found != input_assigned,
                "streamdsl: an In or Uniform is assigned to, which does not write its argument, and the new value is "
                "not used; declare it InOut");
  static_assert(Found != divergent_barrier,
                "streamdsl: a barrier is under a condition that varies within the group; every instance must reach it, "
                "as it must a fold or a team's call");
  static_assert(Found != literal_does_not_fit,
                "streamdsl: a constant does not fit its destination; use sd::cast<T> to wrap or round it, or compute "
                "in a wider type");
  static_assert(Found != no_such_axis, "streamdsl: there is no such axis; axes run from 0 to the rank minus 1");
  static_assert(Found != zero_step, "streamdsl: the step of it.range is zero");
  static_assert(Found != wrote_to_copy,
                "streamdsl: a copy of an InOut is written; pass the InOut by reference, or copy it with it.var(...)");
  static_assert(Found != atomic_on_variable,
                "streamdsl: an atomic takes an element of a Scatter or a shared array, and not of a variable");
  static_assert(Found != tangled_update,
                "streamdsl: an update is indivisible only member by member, but here one member's new value depends "
                "on another; if only one instance writes the element, write s(i) = it.var(s(i)) * x");
  static_assert(Found != zeroed_array_in_loop,
                "streamdsl: a shared array is zeroed once, so declare it outside the loop, or as sd::uninitialized");
  static_assert(Found != bad_format,
                "streamdsl: the text of it.print needs one {} for each value, and supports no format specification "
                "such as {:.3f}; write other braces as {{ and }}");
  static_assert(Found != too_long,
                "streamdsl: a kernel may have at most 100,000 instructions; turn a native loop, which is unrolled, "
                "into a device loop over it.range");
  static_assert(Found != too_deep, "streamdsl: device loops and branches may nest at most 100 deep; use a table");
  static_assert(Found != not_constant,
                "streamdsl: the compiler could not run this kernel's body. Mark each helper function constexpr, and "
                "pass a variable from outside as a Uniform or an argument of sd::map, or make it constexpr. If the "
                "body is too long, loop over it.range, or raise the compiler's -fconstexpr-* limit. The next error "
                "says which, unless an error above is the cause");
#define STREAMDSL_DETAIL_ROW(name, text) static_assert(Found != Misuse::name, "streamdsl: " text);
  STREAMDSL_DETAIL_OBSTACLES(STREAMDSL_DETAIL_ROW)
#undef STREAMDSL_DETAIL_ROW
  return Found == none;
}

}  // namespace streamdsl::detail::ir
