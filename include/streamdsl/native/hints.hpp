// What a program's integers show about a faster form for some of its instructions.
#pragma once

#include "streamdsl/ir/find_variation.hpp"
#include "streamdsl/ir/interval.hpp"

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

// Of the loads that move along the rows of a stream, the one that is furthest ahead on its first axis. That is the row
// of a stencil which comes from memory. Sets one for each parameter, or no_id.
constexpr void find_leading_loads(const ir::Program& program, const ir::Behaviour* behaviours, ir::Id* leaders) {
  const auto lead = [&](ir::Id load) {
    return constant_term(program, program.code[program.code[load].operands[0]].operands[0]);
  };
  for (int number = 0; number < program.resource_count; ++number) {
    leaders[number] = ir::no_id;
  }
  for (ir::Id id = 0; id < program.size; ++id) {
    const ir::Instruction& load = program.code[id];
    if (load.op == ir::Op::load && load.resource < program.parameter_count && behaviours[id].depth == 0 &&
        (behaviours[load.operands[0]].nearly_linear || behaviours[load.operands[0]].spacing != 0) &&
        (leaders[load.resource] == ir::no_id || lead(id) > lead(leaders[load.resource]))) {
      leaders[load.resource] = id;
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
