// Drops values that nothing uses, such as the fields of a struct that are never read.
#pragma once

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::ir {

constexpr void remove_dead_code(List<Instruction>& code) {
  List<bool> used(code.size);
  for (Id id = code.size - 1; id >= 0; --id) {
    const Instruction& instruction = code.data[id];
    if (used.data[id] || has_effect(instruction.op)) {
      used.data[id] = true;
      for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
        used.data[instruction.operands[slot]] = true;
      }
    }
  }

  List<Id> renamed(code.size);
  Id next = 0;
  for (Id id = 0; id < code.size; ++id) {
    if (used.data[id]) {
      Instruction& instruction = code.data[id];
      for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
        instruction.operands[slot] = renamed.data[instruction.operands[slot]];
      }
      renamed.data[id] = next;
      if (next != id) {
        code.data[next] = instruction;
      }
      ++next;
    }
  }
  code.size = next;
}

}  // namespace streamdsl::detail::ir
