// What a program's integers show about a faster form for some of its instructions.
#pragma once

#include "streamdsl/ir/find_variation.hpp"
#include "streamdsl/ir/interval.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

namespace streamdsl::detail::cpu {

// The constant part of a sum, as the 1 of `y + 1`.
constexpr std::int64_t constant_term(const ir::Program& program, ir::Id id) {
  const ir::Instruction& sum = program.code[id];
  const auto term = [&](int slot) -> std::int64_t {
    const ir::Instruction& operand = program.code[sum.operands[slot]];
    return operand.op == ir::Op::constant ? from_bits<std::int32_t>(operand.bits) : 0;
  };
  return sum.op == ir::Op::add ? term(0) + term(1) : sum.op == ir::Op::subtract ? -term(1) : 0;
}

// Calls `visit` with each load that moves along the rows of a stream, on the row that is furthest ahead: that is the
// one which a stencil has not seen yet. Of loads that lie close together there, the first stands for all.
constexpr void for_each_leading_load(const ir::Program& program, const ir::Behaviour* behaviours, const auto& visit) {
  const auto term = [&](ir::Id load, int axis) {
    return constant_term(program, program.code[program.code[load].operands[0]].operands[axis]);
  };
  for (int number = 0; number < program.parameter_count; ++number) {
    const int last = program.resources[number].extents.rank - 1;
    ir::List<ir::Id> leaders;
    for (ir::Id id = 0; last >= 0 && id < program.size; ++id) {
      const ir::Instruction& load = program.code[id];
      if (load.op != ir::Op::load || load.resource != number || behaviours[id].depth != 0 ||
          !(behaviours[load.operands[0]].nearly_linear || behaviours[load.operands[0]].spacing != 0)) {
        continue;
      }
      const std::int64_t rows_ahead = leaders.size == 0 ? 1 : last == 0 ? 0 : term(id, 0) - term(leaders.back(), 0);
      leaders.size = rows_ahead > 0 ? 0 : leaders.size;
      if (rows_ahead > 0 || (rows_ahead == 0 && term(id, last) - term(leaders.back(), last) >= tuning::far_along_row)) {
        leaders.push(id);
      }
    }
    for (int leader = 0; leader < leaders.size; ++leader) {
      visit(leaders[leader]);
    }
  }
}

// With a half added, such a dividend keeps its quotient further from an integer than a few roundings of floats reach.
inline constexpr ir::Interval small_dividends{0, 1 << 20};

// Calls `visit` with each int32 division of a small dividend by a constant, as of a sum of 8- or 16-bit integers.
constexpr void for_each_small_division(const ir::Program& program, const auto& visit) {
  ir::List<ir::Interval> intervals(program.size);
  for (ir::Id id = 0; id < program.size; ++id) {
    const ir::Instruction& instruction = program.code[id];
    const auto operand = [&](int slot) {
      return instruction.operands[slot] == ir::no_id ? ir::any_int32 : intervals[instruction.operands[slot]];
    };
    if (instruction.type == Type::u8 || instruction.type == Type::u16) {
      intervals[id] = {0, instruction.type == Type::u8 ? UINT8_MAX : UINT16_MAX};
    } else if (instruction.type == Type::i32) {
      const ir::Interval found =
          instruction.op == ir::Op::convert ? operand(0) : interval_of(program, instruction, operand(0), operand(1));
      intervals[id] = found.is_within(ir::any_int32) ? found : ir::any_int32;
      if (instruction.op == ir::Op::divide && operand(0).is_within(small_dividends) && operand(1).low > 0 &&
          program.code[instruction.operands[1]].op == ir::Op::constant) {
        visit(id);
      }
    }
  }
}

}  // namespace streamdsl::detail::cpu
