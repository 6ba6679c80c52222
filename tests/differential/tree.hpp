// A random kernel as a syntax tree, which the walker and the evaluator both read.
#pragma once

#include <cstdint>

#include "differential/layout.hpp"
#include "differential/operation.hpp"

namespace differential {

/// A node's position in its tree.
using NodeId = int;
inline constexpr NodeId no_node = 0;

// The comments give the children, then [the other fields that matter].
enum class Kind : std::uint8_t {
  literal,  // [bits]
  named,    // [name]
  row,      // The instance's index, on the first of two axes.
  column,   // Likewise, on the last axis.
  active,
  load,          // row, column [name]. A variable has neither, and a place of rank 1 has no row.
  operation,     // left, right [operation]
  cast,          // value
  through_half,  // value, a float, which is rounded to that type and widened again
  through_bfloat16,
  select,  // condition, yes, no

  let,         // value [name]
  variable,    // initial value [name]
  array,       // initial value [name]
  store,       // row, column, value [name]
  update,      // row, column, value, for a compound assignment [name, operation]
  branch,      // condition, then, otherwise
  range,       // begin, end, step, body [name of the counter]
  while_loop,  // condition, body
  break_loop,
  continue_loop,
  early_return,
  barrier,
};

/// What a kernel starts with. Its own declarations are numbered from `first_declared`.
namespace name {
enum : int {
  first_input,
  second_input,
  uniform,
  small_uniform,
  domain_columns,
  gather_rows,
  gather_columns,
  group_row,
  group_column,
  group_id,
  gather,
  gather_or_one,  // The same stream, read with get_or, and so on.
  gather_wrapped,
  gather_mirrored,
  table,
  scatter,
  shared,
  in_out,
  output,
  digest,  // An InOut, into which the kernel mixes what it computes along the way.
  first_declared,
};
}  // namespace name

inline constexpr int most_names = 96;
inline constexpr int most_nodes = 1024;

/// Adding this to a lower seed gives its kernel with further forms: wrapped and mirrored gathers, the half types, and
/// variables that a loop only writes. Lower seeds keep their kernels, since some are known to catch faults in drivers.
inline constexpr int further_forms = 1'100'000'000;
static_assert(further_forms % layout_count == 0);

struct Children {
  NodeId first = no_node, second = no_node, third = no_node, fourth = no_node;
};

struct Node {
  Kind kind = Kind::literal;
  Type type = Type::i32;
  Children children = {};
  int name = 0;
  Operation operation = Operation::plus;
  std::uint64_t bits = 0;
  NodeId next = no_node;  // The following statement of the block.
};

struct Tree {
  int seed = 0;
  Layout layout = {};
  bool slots_are_rows = false;  // Which axis of the scatter stream runs over one instance's slots.
  bool has_poles = false;       // A smooth kernel may divide by zero, or take its root.
  Number table[table_size] = {};
  NodeId body = no_node;
  int size = 1;
  Node nodes[most_nodes] = {};
};

}  // namespace differential
