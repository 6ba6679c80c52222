// Guesses which indices rise by one from each instance to the next, except at a few places such as a periodic edge, and
// which by a few.
// Code that takes the hint must test it, so a wrong guess costs only that test.
#pragma once

#include "streamdsl/ir/find_variation.hpp"
#include "streamdsl/ir/marks.hpp"
#include "streamdsl/ir/stride_indices.hpp"

namespace streamdsl::detail::ir {

// Whether all but the last of a location's indices are uniform.
constexpr bool stays_in_row(const Program& program, const Instruction& location, const Behaviour* found) {
  bool stays = true;
  for (int axis = 0; axis < program.resources[location.resource].extents.rank - 1; ++axis) {
    stays = stays && found[location.operands[axis]].variation == Variation::uniform;
  }
  return stays;
}

constexpr bool keeps_nearly_linear(const Program& program, const Instruction& instruction, const Behaviour* found) {
  const auto rises = [&](int slot) { return found[instruction.operands[slot]].nearly_linear; };
  const auto is_uniform = [&](int slot) { return found[instruction.operands[slot]].variation == Variation::uniform; };
  switch (instruction.op) {
    case Op::add:
    case Op::bit_and:
      return (rises(0) && is_uniform(1)) || (is_uniform(0) && rises(1));
    case Op::min:
    case Op::max:
      return rises(0) || rises(1);
    case Op::multiply:
      return instruction.flags == by_step && rises(0);
    case Op::subtract:
      return rises(0) && (is_uniform(1) || instruction.flags == within_row);
    case Op::remainder:
    case Op::wrap:
    case Op::mirror:
      return rises(0) && is_uniform(1);
    case Op::select:
      return rises(1) || rises(2);
    case Op::abs:
    case Op::convert:
    case Op::variable:
    case Op::read:
      return rises(0) && !is_float(instruction.type) && instruction.type != Type::boolean;
    case Op::locate:
      // An expression chooses its axes at run time, so each of its indices seems to vary when only the last does.
      return rises(program.resources[instruction.resource].extents.rank - 1) &&
             ((instruction.flags & stretches) != 0 || stays_in_row(program, instruction, found));
    default:
      return false;
  }
}

inline constexpr int widest_spacing = 16;

// The steps of `over` are not known, but mostly 1 or 2.
constexpr int spacing_of(const Program& program, const Instruction& instruction, const Behaviour* found) {
  const auto spacing = [&](int slot) -> int { return found[instruction.operands[slot]].spacing; };
  const auto is_uniform = [&](int slot) { return found[instruction.operands[slot]].variation == Variation::uniform; };
  const auto constant = [&](int slot) {
    const Instruction& operand = program.code[instruction.operands[slot]];
    return operand.op == Op::constant && operand.bits <= widest_spacing ? static_cast<int>(operand.bits) : 0;
  };
  switch (instruction.op) {
    case Op::add:
      return is_uniform(0) || is_uniform(1) ? spacing(0) + spacing(1) : 0;
    case Op::subtract:
      return is_uniform(1) ? spacing(0) : 0;
    case Op::multiply:
      return instruction.flags == by_step ? (spacing(0) == 1 ? -2 : 0)
                                          : spacing(0) * constant(1) + constant(0) * spacing(1);
    case Op::shift_left:
      return constant(1) != 0 ? spacing(0) * (1 << constant(1)) : 0;
    case Op::convert:
      return instruction.type == Type::i32 || instruction.type == Type::u32 ? spacing(0) : 0;
    case Op::locate:
      return stays_in_row(program, instruction, found)
                 ? spacing(program.resources[instruction.resource].extents.rank - 1)
                 : 0;
    default:
      return 0;
  }
}

// `found` is as find_variation left it.
constexpr void find_nearly_linear(const Program& program, Behaviour* found) {
  if (!program.contains(Op::locate)) {
    return;
  }
  for (Id id = 0; id < program.size; ++id) {
    const Variation variation = found[id].variation;
    found[id].nearly_linear = variation == Variation::linear || (variation == Variation::varying &&
                                                                 keeps_nearly_linear(program, program.code[id], found));
    const int spacing = variation == Variation::linear    ? 1
                        : variation == Variation::varying ? spacing_of(program, program.code[id], found)
                                                          : 0;
    found[id].spacing = static_cast<std::int8_t>(-widest_spacing <= spacing && spacing <= widest_spacing ? spacing : 0);
  }
}

}  // namespace streamdsl::detail::ir
