// The blocks of a stretch of code, and the variables and arrays that hold its state.
#pragma once

#include "streamdsl/autodiff/passes/writer.hpp"

namespace streamdsl::detail::derivative {

// The stretch runs from `first` to the program's end. It may use the values before it, which are called outer.
class Outline {
 public:
  const Program program;
  const Id first;

  constexpr Outline(const Program& whole, Id start)
      : program(whole), first(start), ends_(whole.size), parents_(whole.size), homes_(whole.resource_count) {
    Id open = no_id;
    for (Id id = 0; id < program.size; ++id) {
      const Instruction& instruction = program.code[id];
      parents_.data[id] = open;
      if (instruction.op == Op::fill && homes_.data[instruction.resource] == 0) {
        homes_.data[instruction.resource] = id;  // Its initial value comes before it, so this is not 0.
      } else if (id >= first && has(instruction.op, ir::is::control)) {
        open = follow(id, open);
      }
    }
  }

  [[nodiscard]] constexpr const Instruction& operator[](Id id) const { return program.code[id]; }
  [[nodiscard]] constexpr const Resource& resource_of(Id id) const {
    return program.resources[program.code[id].resource];
  }

  // The loop or branch around an instruction, or no_id. What ends a block belongs to it.
  [[nodiscard]] constexpr Id parent(Id id) const { return parents_.data[id]; }

  // What ends the body that this opens: an Op::else_begin, Op::if_end or Op::loop_end.
  [[nodiscard]] constexpr Id body_end(Id opener) const { return ends_.data[opener]; }

  // The last instruction of a loop or branch. Any other instruction is its own.
  [[nodiscard]] constexpr Id last_of(Id id) const {
    const Id end = opens_block(program.code[id].op) ? ends_.data[id] : id;
    return program.code[end].op == Op::else_begin ? ends_.data[end] : end;
  }

  // What declares the variable or private array that an instruction names, or no_id.
  [[nodiscard]] constexpr Id state_of(Id id) const {
    const Instruction& instruction = program.code[id];
    if (instruction.op == Op::read || instruction.op == Op::write || instruction.op == Op::loop_begin) {
      return instruction.operands[0];
    }
    const bool is_private = has(instruction.op, ir::is::memory) && resource_of(id).role == Role::private_array;
    return is_private ? homes_.data[instruction.resource] : no_id;
  }

  [[nodiscard]] constexpr bool changes(Id id) const {
    return program.code[id].op == Op::write || program.code[id].op == Op::store;
  }

  // Adds the state that [begin, end) names, or else that it changes, and that was declared before `begin`.
  constexpr void find_state(Id begin, Id end, bool only_changed, List<Id>& found) const {
    for (Id id = begin; id < end; ++id) {
      const Id state = only_changed && !changes(id) ? no_id : state_of(id);
      if (state != no_id && state < begin && !holds(found, state)) {
        found.push(state);
      }
    }
  }

  static constexpr bool holds(const List<Id>& list, Id id) {
    for (int place = 0; place < list.size; ++place) {
      if (list.data[place] == id) {
        return true;
      }
    }
    return false;
  }

 private:
  // Returns the block that is open after a control instruction.
  constexpr Id follow(Id id, Id open) {
    const Op op = program.code[id].op;
    if (op == Op::else_begin || closes_block(op)) {
      ends_.data[ends_.data[open] != 0 ? ends_.data[open] : open] = id;
    }
    return opens_block(op) ? id : closes_block(op) ? parents_.data[open] : open;
  }

  List<Id> ends_;
  List<Id> parents_;
  List<Id> homes_;
};

}  // namespace streamdsl::detail::derivative
