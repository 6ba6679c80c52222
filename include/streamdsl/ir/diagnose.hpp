// Which of a program's instructions print, or can make a mistake that checked mode reports.
#pragma once

#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::ir {

// Flags of Op::locate, above those of the axes.
inline constexpr unsigned unchecked = 1U << max_rank;  // The library counts on what happens out of range.
inline constexpr unsigned stretches = 2U << max_rank;  // Any index will do on an axis of extent 1.

// The flags of Op::note. A print's values come just before it.
enum class Note : std::uint8_t { check, value, print };

// In a print's text, where each value goes.
inline constexpr char value_mark = '\1';

constexpr bool is_note(const Instruction& instruction, Note kind) {
  return instruction.op == Op::note && static_cast<Note>(instruction.flags) == kind;
}

// A note's text is a table with eight letters in each word.
inline const char* text_of(const Program& program, const Instruction& note) {
  return reinterpret_cast<const char*>(program.words + program.resources[note.resource].first_word);
}

constexpr Id first_value_of(const Program& program, Id print) {
  while (print > 0 && is_note(program.code[print - 1], Note::value)) {
    --print;
  }
  return print;
}

constexpr bool may_stray(const Program& program, const Instruction& instruction) {
  if (instruction.op != Op::locate || (instruction.flags & unchecked) != 0) {
    return false;
  }
  const unsigned all_axes = (1U << program.resources[instruction.resource].extents.rank) - 1;
  return (instruction.flags & all_axes) != all_axes;
}

constexpr bool may_race(const Program& program, const Instruction& instruction) {
  return instruction.op == Op::store && program.resources[instruction.resource].role == Role::scatter &&
         (program.code[instruction.operands[0]].flags & unchecked) == 0;
}

constexpr bool may_divide_by_zero(const Program& program, const Instruction& instruction) {
  if ((instruction.op != Op::divide && instruction.op != Op::remainder) || is_float(instruction.type)) {
    return false;
  }
  const Instruction& divisor = program.code[instruction.operands[1]];
  return divisor.op != Op::constant || divisor.bits == 0;
}

constexpr bool may_fault(const Program& program, const Instruction& instruction) {
  return may_stray(program, instruction) || may_race(program, instruction) ||
         may_divide_by_zero(program, instruction) || is_note(instruction, Note::check);
}

}  // namespace streamdsl::detail::ir
