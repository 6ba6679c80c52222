// Runs part of the source again, on copies of its state and without its effects, for the values that reverse mode
// needs.
#pragma once

#include "streamdsl/autodiff/passes/chain_rule.hpp"
#include "streamdsl/autodiff/passes/checkpoints.hpp"

namespace streamdsl::detail::derivative {

// A flag of Op::constant: it stands for a value that cannot be had again. It is an obstacle if anything needs it.
inline constexpr unsigned lost = 1U << 8;

// The new name of a private array's declaration is the resource that now stands for it.
class Replay : public ChainRule {
 protected:
  // A variable's value or an array, as a loop or branch found it.
  struct Snapshot {
    Id opener = no_id;
    Id state = no_id;
    int saved = 0;
  };

  constexpr Replay(const Activity& activity, Builder& target)
      : ChainRule(activity, target), first_writes_(source_.program.resource_count) {
    for (int resource = 0; resource < first_writes_.size; ++resource) {
      first_writes_[resource] = source_.program.size;
    }
    for (Id id = 0; id < source_.program.size; ++id) {
      const Op op = source_[id].op;
      if (op == Op::fill && id < source_.first) {
        renamed_[id] = source_[id].resource;
      } else if ((op == Op::store || op == Op::atomic) && id >= source_.first) {
        note_write(id);
      }
    }
  }

  constexpr void replay(Id begin, Id end) {
    for (Id id = begin; id < end; ++id) {
      Instruction instruction = source_[id];
      if (instruction.op == Op::note) {
        continue;
      }
      if (const Id state = has(instruction.op, ir::is::memory) ? source_.state_of(id) : no_id; state != no_id) {
        renamed_[state] = state == id ? out.resources.push(source_.resource_of(id)) : renamed_[state];
        instruction.resource = renamed_[state];
      } else if (has(instruction.op, ir::is::accesses) &&
                 (instruction.op != Op::load || id > first_writes_[instruction.resource])) {
        instruction = {.op = Op::constant, .type = instruction.type, .flags = lost};
      }
      const Id copied = copy(instruction, renamed_.data);
      renamed_[id] = source_.state_of(id) == id ? renamed_[id] : copied;
    }
  }

  // Comes before a loop or branch, in a block that goes on to `end`.
  constexpr void take_snapshots(Id opener, Id end, List<Snapshot>& snapshots) {
    List<Id> named;
    List<Id> changed;
    source_.find_state(opener, source_.last_of(opener), false, named);
    source_.find_state(opener, end, true, changed);
    for (int number = 0; number < named.size; ++number) {
      const Id state = named[number];
      const int now = renamed_[state];
      snapshots.push({opener, state,
                      !is_array(state)                 ? read(now)
                      : Outline::holds(changed, state) ? copy_of(now)
                                                       : now});
    }
  }

  // Goes back to the state that a loop or branch found. An array's snapshot is used up.
  constexpr void restore(Id opener, const List<Snapshot>& snapshots) {
    for (int number = 0; number < snapshots.size; ++number) {
      if (const Snapshot& snapshot = snapshots[number]; snapshot.opener == opener) {
        renamed_[snapshot.state] = is_array(snapshot.state) ? snapshot.saved : variable(snapshot.saved);
      }
    }
  }

  [[nodiscard]] constexpr Held held_for(Id state) const {
    return is_array(state) ? Held{no_id, renamed_[state]} : Held{renamed_[state]};
  }

 private:
  [[nodiscard]] constexpr bool is_array(Id state) const { return source_[state].op == Op::fill; }

  constexpr int copy_of(int original) const {
    const int made = array(out.resources[original], Axes(out.resources[original].extents));
    for_each_element(made, [&](Id number, Id to) { copy_element(to, locate_flat(original, number)); });
    return made;
  }

  // From here on, a load may not see what the stream held before the kernel. Another instance's atomic has no place.
  constexpr void note_write(Id id) {
    Id start = source_[id].op == Op::atomic ? no_id : id;
    for (Id outer = source_.parent(id); outer != no_id && start != no_id; outer = source_.parent(outer)) {
      start = is_loop(source_[outer].op) ? outer : start;
    }
    Id& first = first_writes_[source_[id].resource];
    first = start < first ? start : first;
  }

  List<Id> first_writes_;
};

}  // namespace streamdsl::detail::derivative
