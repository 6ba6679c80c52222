// Drops whatever does not lead to a result. Unlike ir/remove_dead_code.hpp, it drops variables, arrays and loops too.
#pragma once

#include "streamdsl/autodiff/passes/outline.hpp"

namespace streamdsl::detail::derivative {

// Results are what is written to a stream, or to an outer variable.
class Pruner {
 public:
  constexpr explicit Pruner(const Outline& code)
      : code_(code), needed_(code.program.size), last_reads_(code.program.size) {
    for (bool grew = true; grew;) {
      grew = false;
      for (Id id = code.program.size - 1; id >= code.first; --id) {
        if (!needed_.data[id] && has_effect(code[id].op) && serves(id)) {
          needed_.data[id] = grew = true;
        }
        grew = (needed_.data[id] && need_operands(id)) || grew;
      }
    }
  }

  // Appends what is needed to a builder that has the outer values, under the same names.
  constexpr void copy_to(Builder& target) const {
    const Program& program = code_.program;
    List<Id> renamed(program.size);
    List<int> arrays(program.resource_count);
    const int known = target.resources.size;
    for (Id id = 0; id < program.size; ++id) {
      renamed.data[id] = id;
      if (id < code_.first || !needed_.data[id]) {
        continue;
      }
      Instruction instruction = code_[id];
      if (has(instruction.op, ir::is::of_resource) && instruction.resource >= known) {
        int& array = arrays[instruction.resource];
        array = array != 0 ? array : target.resources.push(code_.resource_of(id)) + 1;
        instruction.resource = array - 1;
      }
      renamed.data[id] = Writer(target).copy(instruction, renamed.data);
    }
  }

  [[nodiscard]] constexpr bool needs(Id id) const { return needed_.data[id]; }

 private:
  [[nodiscard]] constexpr bool serves(Id id) const {
    const Op op = code_[id].op;
    if (op == Op::loop_break || op == Op::loop_continue) {
      do {
        id = code_.parent(id);
      } while (!is_loop(code_[id].op));
      return needed_.data[id];
    }
    if (has(op, ir::is::control) && op != Op::early_return) {
      return !opens_block(op) && needed_.data[code_.parent(id)];
    }
    const Id state = code_.state_of(id);
    return state < code_.first || code_[state].op == Op::element ||
           last_reads_.data[state] > earliest_reader(id, state);
  }

  // What a loop writes may be read from its start on, in the next trip.
  [[nodiscard]] constexpr Id earliest_reader(Id write, Id state) const {
    Id earliest = write;
    for (Id outer = code_.parent(write); outer > state; outer = code_.parent(outer)) {
      earliest = is_loop(code_[outer].op) ? outer - 1 : earliest;
    }
    return earliest;
  }

  // Returns whether any is new.
  constexpr bool need_operands(Id id) {
    const Instruction& instruction = code_[id];
    bool grew = need(code_.parent(id));
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != no_id; ++slot) {
      grew = need(instruction.operands[slot]) || grew;
    }
    const bool reads = instruction.op == Op::read || instruction.op == Op::load || instruction.op == Op::loop_begin;
    if (const Id state = reads ? code_.state_of(id) : no_id; state != no_id && last_reads_.data[state] < id) {
      last_reads_.data[state] = id;
      need(state);
      grew = true;
    }
    return grew;
  }

  constexpr bool need(Id id) { return id != no_id && !std::exchange(needed_.data[id], true); }

  const Outline& code_;
  List<bool> needed_;
  List<Id> last_reads_;  // Of each variable and array, among those that are needed.
};

}  // namespace streamdsl::detail::derivative
