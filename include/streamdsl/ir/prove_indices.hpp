// Marks the indices that cannot leave their array or stream, so that backends need not clamp them.
#pragma once

#include "streamdsl/ir/builder.hpp"
#include "streamdsl/ir/interval.hpp"

namespace streamdsl::detail::ir {

// Whether `index` is the counter of a loop that ends at the extent of this very axis.
constexpr bool counts_to_extent(const Program& program, const Instruction& index, int resource, int axis) {
  if (index.op != Op::count_begin) {
    return false;
  }
  const Instruction& end = program.code[index.operands[1]];
  return end.op == Op::extent && end.resource == resource && end.part == axis;
}

constexpr void prove_indices(Builder& builder) {
  const Program program = builder.program();
  Instruction* const code = builder.code.data;
  if (!program.contains(Op::locate)) {
    return;
  }
  List<Interval> intervals(program.size);
  const auto operand = [&](const Instruction& instruction, int slot) {
    return instruction.operands[slot] == no_id ? any_int32 : intervals.data[instruction.operands[slot]];
  };
  for (Id id = 0; id < program.size; ++id) {
    Instruction& instruction = code[id];
    if (instruction.op == Op::locate) {
      const Resource& resource = program.resources[instruction.resource];
      for (int axis = 0; axis < resource.extents.rank; ++axis) {
        const Interval index = operand(instruction, axis);
        const bool below_extent = is_array(resource.role) ? index.high < resource.extents[axis]
                                                          : counts_to_extent(program, code[instruction.operands[axis]],
                                                                             instruction.resource, axis);
        instruction.flags |= index.low >= 0 && below_extent ? 1U << axis : 0U;
      }
    } else if (instruction.type == Type::i32) {
      const Interval found = interval_of(program, instruction, operand(instruction, 0), operand(instruction, 1));
      intervals.data[id] = found.is_within(any_int32) ? found : any_int32;
    }
  }
}

}  // namespace streamdsl::detail::ir
