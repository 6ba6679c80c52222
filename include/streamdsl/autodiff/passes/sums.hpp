// Finds the updates that only add to a variable. A derivative passes through them as it is, so their order is free.
#pragma once

#include "streamdsl/autodiff/passes/activity.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"

namespace streamdsl::detail::derivative {

class Sums {
 public:
  constexpr explicit Sums(const Activity& activity)
      : activity_(activity), code_(activity.code), uses_(code_.program.size), adds_(code_.program.size) {
    for (Id id = code_.first; id < code_.program.size; ++id) {
      for (int slot = 0; slot < 3 && activity.is_active(activity.target_of(id)); ++slot) {
        if (const Id source = activity.source_of(id, slot); source != no_id && source < code_.program.size) {
          ++uses_.data[source];
        }
      }
    }
    for (Id id = code_.first; id < code_.program.size; ++id) {
      if (code_[id].op == Op::write && activity.is_active(code_[id].operands[0])) {
        adds_.data[id] = carries(code_[id].operands[1], id, false) && carries(code_[id].operands[1], id, true);
      }
    }
  }

  // Whether it is the read or the write of such an update.
  [[nodiscard]] constexpr bool is_part_of_sum(Id id) const { return adds_.data[id]; }

  // Whether no other derivative passes from one trip of a loop to the next.
  [[nodiscard]] constexpr bool only_sums(Id loop) const {
    const Id end = code_.body_end(loop);
    List<Id> carried;
    code_.find_state(loop, end, true, carried);
    for (Id id = loop + 1; id < end; ++id) {
      const Op op = code_[id].op;
      const bool is_scattered = (op == Op::load || op == Op::store) && code_.resource_of(id).role == Role::scatter;
      if (activity_.is_active(activity_.target_of(id)) && !adds_.data[id] &&
          (is_scattered || Outline::holds(carried, code_.state_of(id)))) {
        return false;
      }
    }
    return true;
  }

 private:
  // Whether a value is what the write replaces, plus other terms. With `marks`, it marks the reads.
  constexpr bool carries(Id id, Id write, bool marks) {
    const Instruction& instruction = code_[id];
    if (id < code_.first || uses_.data[id] != 1) {
      return false;
    }
    const auto through = [&](int slot) { return carries(instruction.operands[slot], write, marks); };
    switch (instruction.op) {
      case Op::read:
        return is_fresh(id, write) && (!marks || (adds_.data[id] = true));
      case Op::add:
        return through(carries(instruction.operands[0], write, false) ? 0 : 1);
      case Op::subtract:
        return through(0);
      case Op::mad:
      case Op::fma:
        return instruction.flags != ir::negated_addend && through(2);
      case Op::select:
        return instruction.flags != ir::no_slope && through(2) &&
               (instruction.flags == ir::slope_of_last || through(1));
      default:
        return false;
    }
  }

  [[nodiscard]] constexpr bool is_fresh(Id read, Id write) const {
    const Id variable = code_[write].operands[0];
    bool fresh = code_[read].operands[0] == variable;
    for (Id id = read + 1; fresh && id < write; ++id) {
      fresh = !has(code_[id].op, ir::is::control) && (code_[id].op != Op::write || code_[id].operands[0] != variable);
    }
    return fresh;
  }

  const Activity& activity_;
  const Outline& code_;
  List<int> uses_;
  List<bool> adds_;
};

}  // namespace streamdsl::detail::derivative
