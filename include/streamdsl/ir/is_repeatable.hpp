// Tells whether a kernel's instances do the same whatever order they run in.
#pragma once

#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::ir {

// Whether the instruction's value may come from another instance.
constexpr bool hears_others(const Program& program, const Instruction& instruction) {
  if (instruction.op != Op::load) {
    return instruction.op == Op::atomic;
  }
  const Role role = program.resources[instruction.resource].role;
  return role == Role::scatter || role == Role::shared_array;
}

// It errs towards false, since it does not ask where such a value goes. The program has no dead code.
constexpr bool is_repeatable(const Program& program) {
  for (const Instruction& instruction : program) {
    for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
      if (hears_others(program, program.code[instruction.operands[slot]])) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace streamdsl::detail::ir
