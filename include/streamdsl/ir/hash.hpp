// Fingerprints of programs.
#pragma once

#include <cstdint>

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/program.hpp"
#include "streamdsl/ir/rehearsal.hpp"

namespace streamdsl::detail::ir {

constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  state = (state ^ word) * 0xff51afd7ed558ccdU;
  state = (state ^ (state >> 32)) * 0xc4ceb9fe1a85ec53U;
  return (state ^ (state >> 29)) + 0x9e3779b97f4a7c15U;
}

// Covers only the code that a rehearsal runs, and is the same whatever the rest is.
constexpr std::uint64_t hash_outline(const Program& program, const Rehearsal& rehearsal = {}) {
  List<std::uint64_t> numbers(program.size);
  List<std::uint64_t> array_numbers(program.resource_count);
  std::uint64_t state = 1;
  std::uint64_t count = 0;
  int depth = 0;
  int outermost = -1;
  for (Id id = 0; id < program.size; ++id) {
    const Instruction& instruction = program.code[id];
    depth -= closes_block(instruction.op) ? 1 : 0;
    outermost +=
        (depth == 0 && opens_block(instruction.op)) || (depth == 1 && instruction.op == Op::else_begin) ? 1 : 0;
    if (!rehearsal.skips(depth, outermost)) {
      numbers.data[id] = ++count;
      auto resource = static_cast<std::uint64_t>(instruction.resource);
      if (instruction.resource >= program.parameter_count && instruction.op >= Op::locate &&
          instruction.op <= Op::note) {
        std::uint64_t& number = array_numbers[instruction.resource];
        number = number == 0 ? count : number;
        resource = number + 0x1000;
      }
      // An element's flags say whether it is written, which deeper code may decide.
      const std::uint64_t flags = instruction.op == Op::element ? 0 : instruction.flags;
      state =
          mix(state, static_cast<std::uint64_t>(instruction.op) | static_cast<std::uint64_t>(instruction.type) << 8 |
                         flags << 16 | static_cast<std::uint64_t>(instruction.part) << 24 | resource << 40);
      state = mix(state, instruction.op == Op::call ? instruction.callee->hash : instruction.bits);
      for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
        state = mix(state, numbers.data[instruction.operands[slot]]);
      }
    }
    depth += opens_block(instruction.op) ? 1 : 0;
  }
  return state;
}

constexpr std::uint64_t hash_axes(std::uint64_t state, const Axes& axes) {
  state = mix(state, static_cast<std::uint64_t>(axes.rank));
  for (int axis = 0; axis < axes.rank; ++axis) {
    state = mix(state, static_cast<std::uint64_t>(axes[axis]));
  }
  return state;
}

// Covers everything that a backend's code depends on.
constexpr std::uint64_t hash_program(const Program& program, int word_count) {
  std::uint64_t state = hash_axes(hash_outline(program), program.group);
  for (Id id = 0; id < program.size; ++id) {
    if (program.code[id].resource >= program.parameter_count) {
      state = mix(state, static_cast<std::uint64_t>(program.code[id].resource));
    }
  }
  for (int number = 0; number < program.resource_count; ++number) {
    const Resource& resource = program.resources[number];
    state = mix(hash_axes(state, resource.extents), static_cast<std::uint64_t>(resource.role) |
                                                        (resource.zeroed ? 256U : 0U) |
                                                        std::uint64_t{resource.element_size} << 32);
    for (int field = 0; field < resource.field_count; ++field) {
      state = mix(state, static_cast<std::uint64_t>(resource.fields[field].type) | resource.fields[field].offset << 8);
    }
  }
  for (int word = 0; word < word_count; ++word) {
    state = mix(state, program.words[word]);
  }
  return state;
}

}  // namespace streamdsl::detail::ir
