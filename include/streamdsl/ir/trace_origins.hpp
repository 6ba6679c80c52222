// Works out what each value and effect of a grouped kernel derives from, by data or by control.
#pragma once

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/marks.hpp"

namespace streamdsl::detail::ir {

// A set of these.
using Origins = unsigned;
inline constexpr Origins of_group = 1;    // group.index, or a shared array.
inline constexpr Origins of_input = 2;    // An elementwise input, and not by way of memory that the group shares.
inline constexpr Origins of_skipped = 4;  // The result of an atomic that spare instances skip.

constexpr bool is_group_work(Origins origins) {
  return origins == of_group;
}

// Variables follow their latest writes. A private array holds all that was stored in it since it was filled.
class OriginTracer {
 public:
  constexpr OriginTracer(const Program& program, Origins* found)
      : program_(program), found_(found), held_(program.size + program.resource_count), depths_(held_.size) {}

  // Whether an atomic is skipped depends on all that is group work, so that is settled first.
  constexpr void run() {
    sweep();
    if (has_atomics_) {
      skips_atomics_ = true;
      sweep();
    }
    for (int number = 0; number < accesses_.size; ++number) {
      found_[accesses_[number]] = held_[program_.code[accesses_[number]].operands[0]];
    }
  }

 private:
  struct Block {
    Id start = no_id;
    Origins control = 0;  // What decides whether an instance gets here, once it has reached the block.
    int first_change = 0;
  };

  // What a variable or array held on another path.
  struct Change {
    int holder = 0;
    Origins origins = 0;
  };

  // It goes over each outermost loop until it learns nothing that earlier instructions depend on.
  constexpr void sweep() {
    blocks_.size = changes_.size = accesses_.size = 0;
    blocks_.push({});
    for (Id id = 0; id < program_.size; ++id) {
      const Instruction& instruction = program_.code[id];
      Origins origins = instruction.bits == from_input && instruction.op != Op::constant ? of_input : 0;
      for (int slot = 0; slot < max_operands && instruction.operands[slot] != no_id; ++slot) {
        origins |= found_[instruction.operands[slot]];
      }
      found_[id] |=
          is_arithmetic(instruction.op) || instruction.op == Op::constant ? origins : visit(id, instruction, origins);
      if (changed_ && open_loops_ == 0) {
        changed_ = false;
        id = outermost_loop_ - 1;
      }
    }
  }

  // A variable's own entry stays empty, so that naming it adds nothing.
  constexpr Origins visit(Id id, const Instruction& instruction, Origins operands) {
    switch (instruction.op) {
      case Op::group_index:
        return instruction.flags == implicit ? 0 : of_group;
      case Op::element: {
        const Role role = program_.resources[instruction.resource].role;
        declare(id, role == Role::in_out ? of_input : 0);
        return role == Role::input ? of_input : 0;
      }
      case Op::variable:
        declare(id, operands);
        return 0;
      case Op::fill:
        declare(array_of(instruction), operands | (instruction.part == 0 ? 0 : held_[array_of(instruction)]));
        return 0;
      case Op::read:
        return held_[instruction.operands[0]] | (instruction.bits == from_input ? of_input : 0);
      case Op::write:
        return assign(id, instruction.operands[0], operands);
      case Op::load:
        return load(instruction, operands);
      case Op::store:
      case Op::atomic:
        return store(id, instruction, operands);
      default:
        return has(instruction.op, is::control) ? follow_control(id, instruction, operands) : operands;
    }
  }

  [[nodiscard]] constexpr int array_of(const Instruction& access) const { return program_.size + access.resource; }

  [[nodiscard]] constexpr Origins control_below(int depth) const {
    Origins control = 0;
    for (int level = depth; level < blocks_.size; ++level) {
      control |= blocks_.data[level].control;
    }
    return control;
  }

  constexpr void declare(int holder, Origins origins) {
    held_[holder] = origins;
    depths_[holder] = blocks_.size;
  }

  constexpr void hold(int holder, Origins origins) {
    if (blocks_.size > depths_[holder]) {
      changes_.push({holder, held_[holder]});
    }
    held_[holder] = origins;
  }

  constexpr Origins assign(Id id, int holder, Origins origins) {
    origins |= control_below(depths_[holder]);
    changed_ = changed_ || (open_loops_ != 0 && (origins & ~found_[id]) != 0);
    hold(holder, origins);
    return origins;
  }

  // A fold's result is group work if its operands are, and no more than that.
  [[nodiscard]] constexpr Origins load(const Instruction& instruction, Origins location) const {
    const Role role = program_.resources[instruction.resource].role;
    if (role != Role::shared_array) {
      return location | (role == Role::private_array ? held_[array_of(instruction)] : 0);
    }
    if (is_internal(program_, instruction)) {
      return held_[array_of(instruction)] & of_group;
    }
    return location | (instruction.flags == guess ? 0 : of_group);
  }

  // An element's fields are written together or not at all, so what counts is gathered at their location.
  constexpr Origins store(Id id, const Instruction& instruction, Origins operands) {
    const int array = array_of(instruction);
    const Id location = instruction.operands[0];
    const Role role = program_.resources[instruction.resource].role;
    if (role == Role::private_array) {
      return assign(id, array, operands | held_[array]);
    }
    const bool folds = (program_.code[location].flags & fold_operand) != 0;
    const bool is_plain = role == Role::shared_array && instruction.op == Op::store && !folds;
    const Origins origins = (is_plain ? found_[location] : operands) | control_below(0);
    accesses_.push(id);
    has_atomics_ = has_atomics_ || instruction.op == Op::atomic;
    held_[location] |= origins;
    held_[array] = folds ? held_[location] : held_[array];  // Folds take turns in one array.
    return held_[location] | (skips_atomics_ && !is_group_work(held_[location]) ? of_skipped : 0);
  }

  constexpr Origins follow_control(Id id, const Instruction& instruction, Origins operands) {
    if (instruction.op == Op::if_begin) {
      blocks_.push({id, operands, changes_.size});
      return operands;
    }
    if (is_loop(instruction.op)) {
      return open_loop(id, operands);
    }
    if (instruction.op == Op::else_begin) {
      open_else();
    } else if (closes_block(instruction.op)) {
      close(instruction.op);
    } else if (has(instruction.op, is::jumps)) {
      jump(instruction.op);
    }
    return 0;
  }

  // A trip may start with whatever the loop writes.
  constexpr Origins open_loop(Id loop, Origins bounds) {
    blocks_.push({loop, 0, changes_.size});
    outermost_loop_ = open_loops_++ == 0 ? loop : outermost_loop_;
    for (Id id = loop + 1, depth = 1; depth > 0; ++id) {
      const Instruction& instruction = program_.code[id];
      depth += is_loop(instruction.op) ? 1 : instruction.op == Op::loop_end ? -1 : 0;
      if (instruction.op == Op::write || ((instruction.op == Op::store || instruction.op == Op::atomic) &&
                                          program_.resources[instruction.resource].role == Role::private_array)) {
        const int holder = instruction.op == Op::write ? instruction.operands[0] : array_of(instruction);
        hold(holder, held_[holder] | found_[id]);
      }
    }
    const Instruction& header = program_.code[loop];
    const bool counts = header.op == Op::count_begin;
    blocks_.back().control = held_[loop] |= counts ? bounds : held_[header.operands[0]];
    return counts ? found_[header.operands[0]] : held_[loop];
  }

  constexpr void open_else() {
    Block& block = blocks_.back();
    block.control = found_[block.start];
    for (int number = changes_.size - 1; number >= block.first_change; --number) {
      std::swap(changes_[number].origins, held_[changes_[number].holder]);
    }
  }

  constexpr void close(Op op) {
    open_loops_ -= op == Op::loop_end ? 1 : 0;
    for (int number = blocks_[--blocks_.size].first_change; number < changes_.size; ++number) {
      held_[changes_[number].holder] |= changes_[number].origins;
    }
  }

  // A jump decides who runs the rest of each block that it leaves, and the later trips of each loop.
  constexpr void jump(Op op) {
    Origins control = 0;
    for (int level = blocks_.size - 1; level >= 0; --level) {
      Block& block = blocks_[level];
      control = block.control |= control;
      if (level == 0 || !is_loop(program_.code[block.start].op)) {
        continue;
      }
      if (op != Op::loop_continue) {
        changed_ = changed_ || (control & ~held_[block.start]) != 0;
        held_[block.start] |= control;
      }
      if (op != Op::early_return) {
        return;
      }
    }
  }

  const Program& program_;
  Origins* found_;
  List<Origins> held_;  // By each variable, location and loop, and then by each array.
  List<int> depths_;    // Where each was declared.
  List<Block> blocks_;  // The first is the kernel's body.
  List<Change> changes_;
  List<Id> accesses_;  // The stores and atomics, but for those of private arrays.
  int open_loops_ = 0;
  Id outermost_loop_ = no_id;
  bool changed_ = false;
  bool has_atomics_ = false;
  bool skips_atomics_ = false;
};

// Fills in `found`, which has a zero for each instruction. A while loop gets what decides its length, and a plain store
// to a shared array what decides its place and whether it happens.
constexpr void trace_origins(const Program& program, Origins* found) {
  OriginTracer(program, found).run();
}

}  // namespace streamdsl::detail::ir
