// Collects a program's instructions while its lambda runs in a constant expression.
#pragma once

#include <cstdint>

#include "streamdsl/ir/list.hpp"
#include "streamdsl/ir/misuse.hpp"
#include "streamdsl/ir/program.hpp"
#include "streamdsl/ir/rehearsal.hpp"

namespace streamdsl::detail::ir {

// Emits what must happen before a loop's next trip.
struct Latch {
  constexpr virtual void emit() const = 0;

 protected:
  ~Latch() = default;
};

class Builder {
 public:
  List<Instruction> code;
  List<Resource> resources;
  List<std::uint64_t> words;
  Axes group;
  int least_rank = 1;  // One more than the highest axis of the domain that is named.
  int deepest = 0;
  int outermost_count = 0;  // Of bodies: a branch with an else has two.
  Misuse misuse = Misuse::none;

  constexpr explicit Builder(Rehearsal rehearsal = {}) : rehearsal_(rehearsal) { open_.push(true); }

  constexpr void refuse(Misuse found) { misuse = misuse == Misuse::none ? found : misuse; }

  // Parameters come before arrays, yet an expression may declare a table between two of its parameters.
  constexpr void reserve_parameters(int count) {
    while (resources.size < count) {
      resources.push({});
    }
  }

  constexpr int add_parameter(const Resource& parameter) {
    reserve_parameters(parameter_count_ + 1);
    resources[parameter_count_] = parameter;
    return parameter_count_++;
  }

  constexpr Id emit(Instruction instruction) {
    for (Id& operand : instruction.operands) {
      if (operand == no_id) {
        break;
      }
      // An id past the end comes from the discarded run of a doubled body.
      if (operand >= code.size || !open_.data[scopes_.data[operand]]) {
        refuse(Misuse::value_left_scope);
        operand = 0;
      }
    }
    scopes_.push(scope_);
    return code.push(instruction);
  }

  constexpr Id constant(Type type, std::uint64_t bits) {
    return emit({.op = Op::constant, .type = type, .bits = bits});
  }

  // Emits the instruction that starts a loop or a branch. A loop's counter belongs to its body.
  constexpr Id open(const Instruction& instruction, const Latch* latch = nullptr) {
    const Id id = emit(instruction);
    blocks_.push({id, scope_, resources.size, words.size, 0, latch});
    outermost_count += blocks_.size == 1 ? 1 : 0;
    deepest = blocks_.size > deepest ? blocks_.size : deepest;
    scope_ = scopes_[id] = open_.push(true);
    return id;
  }

  // Whether to run the innermost block's body, or run it again. Asked until it says no.
  constexpr bool next_run() {
    Block& block = blocks_.back();
    const int runs = rehearsal_.skips(blocks_.size, outermost_count - 1) ? 0 : rehearsal_.doubled ? 2 : 1;
    if (block.runs == runs) {
      return false;
    }
    if (block.runs++ != 0) {
      code.size = scopes_.size = block.start + 1;
      resources.size = block.resource_count;
      words.size = block.word_count;
    }
    return true;
  }

  constexpr void close(Op op) {
    open_[scope_] = false;
    scope_ = blocks_.back().outer_scope;
    --blocks_.size;
    emit({.op = op});
  }

  // Ends a branch's first body and starts its second.
  constexpr void open_else() {
    close(Op::else_begin);
    --code.size;
    --scopes_.size;
    open({.op = Op::else_begin});
  }

  [[nodiscard]] constexpr bool in_loop() const { return innermost_loop() >= 0; }

  constexpr void jump(Op op) {
    if (op != Op::early_return && !in_loop()) {
      refuse(Misuse::jump_outside_loop);
      return;
    }
    if (op == Op::loop_continue && blocks_[innermost_loop()].latch != nullptr) {
      blocks_[innermost_loop()].latch->emit();
    }
    emit({.op = op});
  }

  // A view of the program so far.
  [[nodiscard]] constexpr Program program() const {
    return {code.data, code.size, resources.data, resources.size, parameter_count_, words.data, group};
  }

 private:
  struct Block {
    Id start = 0;
    int outer_scope = 0;
    int resource_count = 0;
    int word_count = 0;
    int runs = 0;
    const Latch* latch = nullptr;
  };

  [[nodiscard]] constexpr int innermost_loop() const {
    int depth = blocks_.size - 1;
    while (depth >= 0 && !is_loop(code[blocks_[depth].start].op)) {
      --depth;
    }
    return depth;
  }

  Rehearsal rehearsal_;
  List<Block> blocks_;
  List<int> scopes_;  // For each instruction.
  List<bool> open_;   // For each scope.
  int scope_ = 0;
  int parameter_count_ = 0;
};

}  // namespace streamdsl::detail::ir
