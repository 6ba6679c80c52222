// What the language tells the passes about an instruction. A backend may ignore these marks.
#pragma once

#include "streamdsl/ir/diagnose.hpp"

namespace streamdsl::detail::ir {

// Flags of Op::load.
inline constexpr unsigned compound = 1;  // It starts a compound assignment, which the next store to its field ends.
inline constexpr unsigned guess = 2;     // It only gives a compare-and-exchange its first try.

// A flag of Op::active and Op::group_index: the library asked for it, and the kernel did not.
inline constexpr unsigned implicit = 1;

// A flag of Op::constant. It starts a fold, and is made true if spare instances give that fold no operand.
inline constexpr unsigned skips_spares = 1;

// A flag of Op::locate: an operand of that fold is stored here.
inline constexpr unsigned fold_operand = stretches << 1;

// A flag of Op::select: it is an index, and chooses its first candidate whenever that lies within the axis.
inline constexpr unsigned only_at_edges = 1;

// A flag of Op::subtract: its second operand is the start of a row, which neighbouring instances mostly share.
inline constexpr unsigned within_row = 1;

// A flag of Op::if_begin, above the widths of choose_paths.hpp: neighbouring instances mostly take the same side.
inline constexpr unsigned coherent = 1U << 31;

// A flag of Op::barrier: it serves the cells of a fold or a team, and some devices do without it.
inline constexpr unsigned for_cells = 1;

// A flag of Op::count_begin: it has a few trips, and their number is a constant of the device.
inline constexpr unsigned unrolled = 1;

// Flags of Op::select or Op::multiply, which only derivatives read.
inline constexpr unsigned slope_of_last = 1U << 8;  // The derivative passes through the last operand alone.
inline constexpr unsigned no_slope = 1U << 9;
inline constexpr unsigned unknown_slope = 1U << 10;  // It starts an iteration that has no rule.

// In the bits of anything but a constant: it is the value of an In whose argument is an expression.
inline constexpr std::uint64_t from_input = 1;

// Whether a load, store or atomic is the library's own, in a fold or a push.
constexpr bool is_internal(const Program& program, const Instruction& access) {
  return (program.code[access.operands[0]].flags & unchecked) != 0;
}

}  // namespace streamdsl::detail::ir
