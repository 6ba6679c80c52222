// Works out which values differ between instances that run together, and where their paths part.
#pragma once

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::ir {

enum class Variation : std::uint8_t {
  uniform,
  linear,  // A 32-bit integer, or a location, that rises by one from each instance to the next.
  varying,
};

struct Behaviour {
  Variation variation = Variation::uniform;
  // A block: instances may take it differently. A write: instances that will read the variable may be elsewhere.
  // Any other effect: some instances may be elsewhere.
  bool divergent = false;
  bool nearly_linear = false;  // find_nearly_linear.hpp sets these two.
  std::int8_t spacing = 0;     // What it rises by, negated if that is only a guess, or 0.
  int depth = 0;
};

// Instances run together either as neighbours along one axis, or as a whole group. Or else each runs alone.
inline constexpr int whole_group = -1;
inline constexpr int alone = -2;

class VariationFinder {
 public:
  constexpr VariationFinder(const Program& program, int axis, Behaviour* found)
      : program_(program), axis_(axis), found_(found), reach_(program.contains(Op::loop_end) ? program.size : 0) {
    if (reach_.size != 0) {
      find_reaches();
    }
  }

  // Returns whether it learnt something that earlier instructions depend on.
  constexpr bool sweep() {
    changed_ = false;
    some_returned_ = false;
    for (Id id = 0; id < program_.size; ++id) {
      const Instruction& instruction = program_.code[id];
      found_[id].depth = blocks_.size;
      raise(id, variation_of(instruction));
      if (has_effect(instruction.op)) {
        follow(id, instruction);
      }
    }
    return changed_;
  }

 private:
  constexpr void raise(Id id, Variation variation) {
    found_[id].variation = variation > found_[id].variation ? variation : found_[id].variation;
  }

  [[nodiscard]] constexpr Variation operand(const Instruction& instruction, int slot) const {
    return instruction.operands[slot] == no_id ? Variation::uniform : found_[instruction.operands[slot]].variation;
  }

  // Varying, unless every operand but the one in `linear_slot` is uniform.
  [[nodiscard]] constexpr Variation combine(const Instruction& instruction, int linear_slot = -1) const {
    for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
      if (slot != linear_slot && found_[instruction.operands[slot]].variation != Variation::uniform) {
        return Variation::varying;
      }
    }
    return linear_slot < 0 ? Variation::uniform : operand(instruction, linear_slot);
  }

  [[nodiscard]] constexpr Variation variation_of(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::index:
      case Op::group_index:
        return axis_ == whole_group        ? Variation::varying
               : axis_ == instruction.part ? Variation::linear
                                           : Variation::uniform;
      case Op::element:
        return axis_ == alone ? Variation::uniform : Variation::varying;
      case Op::add:
        return combine(instruction, operand(instruction, 0) == Variation::uniform ? 1 : 0);
      case Op::subtract:
        return combine(instruction, 0);
      case Op::convert:
        return combine(instruction, instruction.type == Type::i32 || instruction.type == Type::u32 ? 0 : -1);
      case Op::count_begin:
        return operand(instruction, 0);
      case Op::locate:
        return combine(instruction, program_.resources[instruction.resource].extents.rank - 1);
      case Op::load: {
        // Other groups may write a scatter stream between two instances' reads of it.
        const Role role = program_.resources[instruction.resource].role;
        const bool own = role == Role::private_array || (role == Role::scatter && axis_ == whole_group);
        return own ? Variation::varying : combine(instruction);
      }
      default:  // The cases above only sharpen what the table says.
        return has(instruction.op, is::varies) ? Variation::varying : combine(instruction);
    }
  }

  // Whether one of the open blocks, leaving out the outermost `depth`, is divergent.
  [[nodiscard]] constexpr bool diverged_below(int depth) const {
    for (int level = depth; level < blocks_.size; ++level) {
      if (found_[blocks_[level]].divergent) {
        return true;
      }
    }
    return false;
  }

  // As diverged_below, but instances that have left a loop do not count if they never read the variable again.
  [[nodiscard]] constexpr bool parted_for(Id variable) const {
    bool outermost_loop = program_.code[variable].op == Op::variable;
    for (int level = found_[variable].depth; level < blocks_.size; ++level) {
      const bool loops = is_loop(program_.code[blocks_[level]].op);
      if (found_[blocks_[level]].divergent && !(loops && outermost_loop && dies_with(variable, blocks_[level]))) {
        return true;
      }
      outermost_loop = outermost_loop && !loops;
    }
    return false;
  }

  // Whether a variable is not read after a loop, in which no instance sits out part of a trip.
  [[nodiscard]] constexpr bool dies_with(Id variable, Id loop) const { return reach_[variable] <= reach_[loop]; }

  constexpr void find_reaches() {
    List<Id> loops;
    for (Id id = 0; id < program_.size; ++id) {
      const Instruction& instruction = program_.code[id];
      if (const Id first = instruction.operands[0];
          first != no_id && instruction.op != Op::write && program_.code[first].op == Op::variable) {
        reach_[first] = id;
      }
      if (is_loop(instruction.op)) {
        loops.push(id);
      } else if (instruction.op == Op::loop_end) {
        Id& end = reach_[loops[--loops.size]];
        end = end == no_id ? no_id : id;
      } else if (instruction.op == Op::loop_continue) {
        for (int level = 0; level < loops.size; ++level) {
          reach_[loops[level]] = no_id;
        }
      }
    }
  }

  constexpr void follow(Id id, const Instruction& instruction) {
    if (opens_block(instruction.op)) {
      found_[id].divergent = found_[id].divergent || combine(instruction) != Variation::uniform;
      blocks_.push(id);
    } else if (closes_block(instruction.op)) {
      --blocks_.size;
    } else if (has(instruction.op, is::jumps)) {
      follow_jump(instruction.op);
    } else if (instruction.op != Op::write) {
      found_[id].divergent = some_returned_ || diverged_below(0);
    } else {
      const Id variable = instruction.operands[0];
      found_[id].divergent = parted_for(variable) || (some_returned_ && program_.code[variable].op == Op::element);
      if (found_[id].divergent || operand(instruction, 1) != Variation::uniform) {
        changed_ = changed_ || found_[variable].variation != Variation::varying;
        raise(variable, Variation::varying);
      }
    }
  }

  constexpr void follow_jump(Op op) {
    for (int level = blocks_.size - 1; level >= 0; --level) {
      Behaviour& block = found_[blocks_[level]];
      if (is_loop(program_.code[blocks_[level]].op)) {
        if (!block.divergent && diverged_below(level)) {
          block.divergent = changed_ = true;
        }
        if (op != Op::early_return) {
          return;
        }
      }
    }
    some_returned_ = some_returned_ || diverged_below(0);
  }

  const Program& program_;
  int axis_;
  Behaviour* found_;
  List<Id> reach_;  // A variable's last read. A loop's end, or no_id if it holds a continue.
  List<Id> blocks_;
  bool changed_ = false;
  bool some_returned_ = false;
};

// Fills in `found`, which has a default-constructed entry for each instruction.
constexpr void find_variation(const Program& program, int axis, Behaviour* found) {
  VariationFinder finder(program, axis, found);
  while (finder.sweep()) {
  }
}

}  // namespace streamdsl::detail::ir
