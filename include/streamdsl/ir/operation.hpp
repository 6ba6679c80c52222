// The operations of the intermediate representation, each described once.
#pragma once

#include <cstdint>

namespace streamdsl::detail::ir {

// Every value is a scalar: vectors and structs are taken apart before they get here. 8- and 16-bit integers are only
// loaded, stored, converted and selected. The comments give the operands, then [the other fields that matter].
enum class Op : std::uint8_t {
  // Arithmetic. arithmetic.hpp defines what these mean.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  mad,  // a * b + c, fused or not
  fma,  // a * b + c, fused
  min,
  max,
  abs,
  sqrt,
  rsqrt,
  floor,
  ceil,
  trunc,
  bit_and,  // The four bit operations take bool too.
  bit_or,
  bit_xor,
  bit_not,
  shift_left,  // The count has the value's type, and is in range.
  shift_right,
  mul_hi,
  popcount,
  countl_zero,
  less,
  less_equal,
  equal,
  not_equal,
  select,  // condition, a, b
  convert,
  bit_cast,
  call,  // up to four arguments [callee; flags: the hardware's approximation will do]

  // What an instance knows when it starts.
  constant,       // [bits]
  uniform,        // [resource, part: field]
  extent,         // [resource, part: axis]
  domain_extent,  // [part: axis]
  index,          // [part: axis]
  group_index,    // [part: axis]
  group_id,       // [part: axis]
  active,

  // Variables.
  element,   // A variable holding a field of this instance's element [resource, part: field; flags: written]
  variable,  // initial value
  read,      // variable
  write,     // variable, value

  // Memory.
  locate,  // an int32 index for each axis [resource; flags: a bit for each axis known to be in range]
  load,    // location [resource, part: field]
  store,   // location, value [resource, part: field]
  atomic,  // location, value, expected value [resource, part: field; flags: Atomic]
  fill,    // value, for every element of a private array [resource, part: field]

  // For a print or a check. Backends skip it, and instrument.hpp turns it into code.
  note,  // condition or value [resource: the text; flags: Note]

  // Control.
  if_begin,  // condition
  else_begin,
  if_end,
  loop_begin,   // the bool variable that keeps it going
  count_begin,  // begin, end. Its value is the counter.
  loop_end,
  loop_break,
  loop_continue,
  early_return,
  barrier,
};

enum class Atomic : std::uint8_t { add, min, max, bit_and, bit_or, bit_xor, exchange, compare_exchange };

constexpr bool is_arithmetic(Op op) {
  return op <= Op::call;
}
constexpr bool is_comparison(Op op) {
  return op >= Op::less && op <= Op::not_equal;
}
constexpr bool is_loop(Op op) {
  return op == Op::loop_begin || op == Op::count_begin;
}
constexpr bool opens_block(Op op) {
  return op == Op::if_begin || is_loop(op);
}
constexpr bool closes_block(Op op) {
  return op == Op::if_end || op == Op::loop_end;
}
constexpr bool is_jump(Op op) {
  return op >= Op::loop_break && op <= Op::early_return;
}

// Whether it must stay when nothing uses its value.
constexpr bool has_effect(Op op) {
  return op == Op::write || op >= Op::store;
}

// The name of an arithmetic operation, and its operator in C-like languages if it has one.
struct Spelling {
  const char* name;
  const char* symbol = "";
};

inline constexpr Spelling spellings[] = {{"add", "+"},
                                         {"subtract", "-"},
                                         {"multiply", "*"},
                                         {"divide", "/"},
                                         {"remainder", "%"},
                                         {"negate", "-"},
                                         {"mad"},
                                         {"fma"},
                                         {"min"},
                                         {"max"},
                                         {"abs"},
                                         {"sqrt"},
                                         {"rsqrt"},
                                         {"floor"},
                                         {"ceil"},
                                         {"trunc"},
                                         {"bit_and", "&"},
                                         {"bit_or", "|"},
                                         {"bit_xor", "^"},
                                         {"bit_not", "~"},
                                         {"shift_left", "<<"},
                                         {"shift_right", ">>"},
                                         {"mul_hi"},
                                         {"popcount"},
                                         {"countl_zero"},
                                         {"less", "<"},
                                         {"less_equal", "<="},
                                         {"equal", "=="},
                                         {"not_equal", "!="},
                                         {"select"},
                                         {"convert"},
                                         {"bit_cast"},
                                         {"call"}};
static_assert(sizeof spellings / sizeof(Spelling) == static_cast<int>(Op::call) + 1);

}  // namespace streamdsl::detail::ir
