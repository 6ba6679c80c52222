// Settles the branches that only a device's subgroups decide.
//
// Folds and teams are captured with two paths, which give the same results. The first goes through a shared array, and
// suits any device. Only the second uses subgroups. Their branch tests a constant that is true, so a backend that
// knows nothing of this takes the first.
#pragma once

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/marks.hpp"

namespace streamdsl::detail::ir {

// The narrowest subgroups that can take the second path of this branch, or 0 if it is no such branch.
constexpr unsigned width_wanted(const Instruction& instruction) {
  return instruction.op == Op::if_begin ? instruction.flags & ~coherent : 0;
}

constexpr bool has_paths(const Program& program) {
  for (Id id = 0; program.group.rank != 0 && id < program.size; ++id) {
    if (program.code[id].op == Op::if_begin && width_wanted(program.code[id]) != 0) {
      return true;
    }
  }
  return false;
}

// Empties the instructions of one side of a branch, and the three that mark it out.
constexpr void keep_one_side(Instruction* code, Id branch, bool keeps_first) {
  bool keeps = keeps_first;
  code[branch] = {};
  for (int id = branch + 1, depth = 1; depth > 0; ++id) {
    const Op op = code[id].op;
    depth += opens_block(op) ? 1 : closes_block(op) ? -1 : 0;
    const bool turns = depth == 1 && op == Op::else_begin;
    if (!keeps || turns || depth == 0) {
      code[id] = {};
    }
    keeps = keeps != turns;
  }
}

// The program as it runs with subgroups of this width, or with none for 0. Every instruction keeps its number: those
// left out become constants of no type. The result may be a view of `code`, which is empty at first.
constexpr Program choose_paths(Program program, unsigned width, List<Instruction>& code) {
  if (!has_paths(program)) {
    return program;
  }
  for (const Instruction& instruction : program) {
    code.push(instruction);
  }
  for (Id id = 0; id < code.size; ++id) {
    if (const unsigned wanted = width_wanted(code.data[id]); wanted != 0) {
      keep_one_side(code.data, id, width < wanted);
    }
  }
  program.code = code.data;
  return program;
}

}  // namespace streamdsl::detail::ir
