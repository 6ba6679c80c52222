// Reverse mode, which keeps no record of the forward run. A block is run again, which brings its values into scope, and
// then walked backwards. Each loop or branch in it is treated likewise, from a snapshot of the state that it found.
#pragma once

#include "streamdsl/autodiff/passes/replay.hpp"
#include "streamdsl/autodiff/passes/sums.hpp"

namespace streamdsl::detail::derivative {

// The source has no jumps, and changes no outer variable. An input's twin is a variable to add to. A result is a
// variable whose twin holds its derivative.
class ReverseMode : public Replay {
 public:
  constexpr ReverseMode(const Activity& activity, Twins& twins, Builder& target)
      : Replay(activity, target),
        sums_(activity),
        cell_(twins.of_values),
        twin_resource_(twins.of_resources),
        pending_(source_.program.size),
        trips_(source_.program.size) {
    for (Id id = 0; id < pending_.size; ++id) {
      pending_.data[id] = no_id;
    }
    if (obstacle == Misuse::none) {
      reverse_block(source_.first, source_.program.size);
    }
  }

 private:
  [[nodiscard]] constexpr bool takes_part(Id id) const { return activity_.is_active(activity_.target_of(id)); }

  [[nodiscard]] constexpr bool holds_derivatives(Id opener) const {
    bool found = false;
    for (Id id = opener; id < source_.last_of(opener) && !found; ++id) {
      found = takes_part(id);
    }
    return found;
  }

  constexpr void reverse_block(Id begin, Id end) {
    List<Id> steps;
    List<Snapshot> snapshots;
    for (Id id = begin; id < end; id = source_.last_of(id) + 1) {
      if (opens_block(source_[id].op) && holds_derivatives(id)) {
        take_snapshots(id, end, snapshots);
        replay_and_count(id);
        steps.push(id);
        continue;
      }
      replay(id, source_.last_of(id) + 1);
      if (takes_part(id)) {
        declare_twin(id);
        steps.push(id);
      }
    }
    for (int step = steps.size - 1; step >= 0; --step) {
      const Id id = steps[step];
      if (opens_block(source_[id].op)) {
        share_values(begin, id);
        is_loop(source_[id].op) ? reverse_loop(id, snapshots) : reverse_branch(id, snapshots);
      } else {
        has(source_[id].op, ir::is::memory) ? reverse_access(id) : reverse(id);
      }
    }
  }

  constexpr void replay_and_count(Id opener) {
    const bool counts = source_[opener].op == Op::loop_begin;
    trips_[opener] = counts ? variable(zero(Type::i64)) : no_id;
    replay(opener, opener + 1);
    if (counts) {
      write(trips_[opener], offset(read(trips_[opener]), 1));
    }
    replay(opener + 1, source_.last_of(opener) + 1);
  }

  constexpr void declare_twin(Id id) {
    const Instruction& instruction = source_[id];
    if (instruction.op == Op::variable && cell_[id] == no_id) {
      cell_[id] = variable(zero(slope_type(instruction.type)));
    } else if (instruction.op == Op::fill && twin_resource_[instruction.resource] == 0) {
      twin_resource_[instruction.resource] = array(source_.resource_of(id), source_.resource_of(id).extents);
    }
  }

  // A value's derivative is a plain sum until a loop or branch adds to it, and then it needs a variable.
  constexpr void share_values(Id begin, Id opener) {
    for (Id id = opener; id < source_.last_of(opener); ++id) {
      for (int slot = 0; slot < 3 && takes_part(id); ++slot) {
        const Id value = activity_.source_of(id, slot);
        if (value >= begin && value < opener && activity_.is_active(value) && cell_[value] == no_id) {
          cell_[value] = variable(as(slope_type(source_[value].type), pending_[value]));
        }
      }
    }
  }

  constexpr void reverse_branch(Id opener, const List<Snapshot>& snapshots) {
    for (Id id = opener; source_[id].op != Op::if_end; id = source_.body_end(id)) {
      copy(source_[id], renamed_.data);
      restore(opener, snapshots);
      reverse_block(id + 1, source_.body_end(id));
    }
    add(Op::if_end);
  }

  constexpr void reverse_loop(Id opener, const List<Snapshot>& snapshots) {
    const Instruction& loop = source_[opener];
    const Id end = source_.body_end(opener);
    restore(opener, snapshots);
    if (sums_.only_sums(opener)) {
      renamed_[opener] = copy(loop, renamed_.data);
      reverse_block(opener + 1, end);
      add(Op::loop_end);
      return;
    }
    List<Id> changed;
    List<Held> state;
    source_.find_state(opener, end, true, changed);
    for (int number = 0; number < changed.size; ++number) {
      state.push(held_for(changed[number]));
    }
    const bool is_counted = loop.op == Op::count_begin;
    const Id first = is_counted ? renamed_[loop.operands[0]] : zero(Type::i64);
    const Id last = is_counted ? renamed_[loop.operands[1]] : read(trips_[opener]);
    const auto advance = [&](Id trip) {
      renamed_[opener] = trip;
      replay(opener + 1, end);
    };
    Checkpoints(out, state, type_at(first)).walk_back(first, last, advance, [&](Id trip) {
      renamed_[opener] = trip;
      reverse_block(opener + 1, end);
    });
  }

  // `make` adds a term to the sum that it is given, which may be missing.
  template <class Make>
  constexpr void add_with(Id id, const Make& make) {
    if (!activity_.is_active(id)) {
      return;
    }
    if (cell_[id] != no_id) {
      write(cell_[id], make(read(cell_[id])));
    } else {
      pending_[id] = make(pending_[id]);
    }
  }

  constexpr void add_to(Id id, Id term) {
    add_with(id, [&](Id sum) { return plus(sum, widened(term)); });
  }

  [[nodiscard]] constexpr Id derivative_of(Id id) const { return cell_[id] != no_id ? read(cell_[id]) : pending_[id]; }

  constexpr void reverse(Id id) {
    const Instruction& instruction = source_[id];
    const Id first = instruction.operands[0];
    const Id given = derivative_of(activity_.target_of(id));
    if (given == no_id) {
      return;
    }
    if (instruction.op == Op::write) {
      if (!sums_.is_part_of_sum(id)) {
        write(cell_[first], no_id);
      }
      add_to(instruction.operands[1], given);
    } else if (instruction.op == Op::read || instruction.op == Op::variable) {
      add_to(sums_.is_part_of_sum(id) ? no_id : first, given);
    } else {
      for (int slot = 0; slot < 3; ++slot) {
        const Id value = activity_.source_of(id, slot);
        add_with(value, [&](Id sum) { return pass_on(id, slot, given, sum, slope_type(source_[value].type)); });
      }
    }
  }

  constexpr void reverse_access(Id id) {
    const Instruction& access = source_[id];
    const int twin = twin_resource_[access.resource];
    const bool is_own = source_.resource_of(id).role == Role::private_array || source_.resource_of(id).owned;
    const int field = access.part;
    if (twin == 0) {
      obstacle = Misuse::derives_own_writes;
    } else if (access.op == Op::fill) {
      const Id total = variable(zero(slope_type(access.type)));
      for_each_element(twin, [&](Id /*number*/, Id at) {
        const Id term = widened(load(at, field));
        write(total, plus(read(total), term));
      });
      add_to(access.operands[0], read(total));
    } else if (const Id at = locate_twin(id); access.op == Op::atomic) {
      add_to(access.operands[1], load(at, field));
    } else if (access.op == Op::store) {
      // Where instances store the same value in one place, one of them must take its derivative.
      add_to(access.operands[1],
             is_own ? load(at, field) : this->access(Op::atomic, at, field, no_id, ir::Atomic::exchange));
      if (is_own) {
        store(at, field, no_id);
      }
    } else if (const Id given = derivative_of(id); given != no_id) {
      is_own ? store(at, field, plus(widened(load(at, field)), given)) : add_indivisibly(at, field, given);
    }
  }

  // A gather's twin is a Scatter, which would drop the indices that the gather clamps.
  constexpr Id locate_twin(Id access) const {
    const int twin = twin_resource_[source_[access].resource];
    const Resource& resource = source_.resource_of(access);
    const Instruction location = out.code[renamed_[source_[access].operands[0]]];
    Id at[max_rank] = {location.operands[0], location.operands[1], location.operands[2], location.operands[3]};
    for (int axis = 0; resource.role == Role::gather && axis < resource.extents.rank; ++axis) {
      const Id inside = formula(Op::max, at[axis], zero(Type::i32));
      at[axis] = formula(Op::min, inside, offset(on_axis(Op::extent, axis, twin), -1));
    }
    return locate(twin, at[0], at[1], at[2], at[3]);
  }

  Sums sums_;
  List<Id>& cell_;
  List<int>& twin_resource_;
  List<Id> pending_;
  List<Id> trips_;  // The variable that has counted those of a loop with a condition.
};

}  // namespace streamdsl::detail::derivative
