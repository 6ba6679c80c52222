// Forward mode: each active value is followed by its derivative, in the same loops and branches.
#pragma once

#include "streamdsl/autodiff/passes/chain_rule.hpp"

namespace streamdsl::detail::derivative {

// An outer value's twin is a value, and an outer variable's is a variable. Whatever has a twin gets every write.
class ForwardMode : public ChainRule {
 public:
  constexpr ForwardMode(const Activity& activity, Twins& twins, Builder& target)
      : ChainRule(activity, target), twin_(twins.of_values), twin_resource_(twins.of_resources) {
    for (Id id = 0; id < source_.first; ++id) {
      if (activity.is_active(id) && twin_[id] == no_id) {
        twin_[id] = variable(zero(slope_type(source_[id].type)));
      }
    }
    for (Id id = source_.first; id < source_.program.size && obstacle == Misuse::none; ++id) {
      renamed_[id] = copy(source_[id], renamed_.data);
      has(source_[id].op, ir::is::memory) ? follow_access(id) : follow(id);
    }
  }

 private:
  // It is missing where it is zero.
  [[nodiscard]] constexpr Id derivative_of(Id id) const {
    return activity_.is_active(id) && twin_[id] != no_id ? widened(twin_[id]) : no_id;
  }

  constexpr void follow(Id id) {
    const Instruction& instruction = source_[id];
    const Type type = slope_type(instruction.type);
    if (instruction.op == Op::write && twin_[instruction.operands[0]] != no_id) {
      write(twin_[instruction.operands[0]], derivative_of(instruction.operands[1]));
    } else if (!activity_.is_active(id)) {
      return;
    } else if (instruction.op == Op::variable) {
      twin_[id] = variable(as(type, derivative_of(instruction.operands[0])));
    } else if (instruction.op == Op::read) {
      twin_[id] = read(twin_[instruction.operands[0]]);
    } else {
      for (int slot = 0; slot < 3; ++slot) {
        const Id given = derivative_of(activity_.source_of(id, slot));
        twin_[id] = given == no_id ? twin_[id] : pass_on(id, slot, given, twin_[id], type);
      }
    }
  }

  constexpr void follow_access(Id id) {
    const Instruction& access = source_[id];
    if (!is_real(access.type) || (access.op == Op::load && !activity_.is_active(id))) {
      return;
    }
    int& twin = twin_resource_[access.resource];
    if (twin == 0 && access.op == Op::fill && activity_.is_active(activity_.target_of(id))) {
      twin = array(source_.resource_of(id), source_.resource_of(id).extents);
    }
    if (twin == 0) {
      obstacle = access.op == Op::load ? Misuse::derives_own_writes : obstacle;
    } else if (access.op == Op::fill) {
      field_of(Op::fill, twin, access.part, as(access.type, derivative_of(access.operands[0])));
    } else if (const Id location = locate_in(twin, renamed_[access.operands[0]]); access.op == Op::load) {
      twin_[id] = load(location, access.part);
    } else if (const Id given = derivative_of(access.operands[1]); access.op == Op::store) {
      store(location, access.part, given);
    } else if (given != no_id) {
      add_indivisibly(location, access.part, given);
    }
  }

  List<Id>& twin_;
  List<int>& twin_resource_;
};

}  // namespace streamdsl::detail::derivative
