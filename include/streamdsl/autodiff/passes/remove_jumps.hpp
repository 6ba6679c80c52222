// Turns breaks, continues and returns into variables, so that every block runs from its start to its end.
#pragma once

#include "streamdsl/autodiff/passes/outline.hpp"

namespace streamdsl::detail::derivative {

class JumpRemover : Writer {
 public:
  // `renamed` has the new name of each outer value, and gets the others.
  constexpr JumpRemover(const Outline& source, Builder& target, List<Id>& renamed)
      : Writer(target), source_(source), renamed_(renamed) {}

  constexpr void run() { copy_trip(source_.first, source_.program.size, {}); }

 private:
  // One trip of a loop, or else the whole stretch.
  struct Trip {
    const Trip* outer = nullptr;
    Id goes_again = no_id;
    Id goes_on = no_id;
  };

  // Whether something in [begin, end) jumps out of it. A continue counts only if asked for.
  [[nodiscard]] constexpr bool is_left(Id begin, Id end, bool continues_count) const {
    int loops = 0;
    for (Id id = begin; id < end; ++id) {
      const Op op = source_[id].op;
      loops += is_loop(op) ? 1 : op == Op::loop_end ? -1 : 0;
      if (op == Op::early_return ||
          (loops == 0 && (op == Op::loop_break || (op == Op::loop_continue && continues_count)))) {
        return true;
      }
    }
    return false;
  }

  constexpr void copy_trip(Id begin, Id end, Trip trip) {
    trip.goes_on = is_left(begin, end, true) ? variable(whole(Type::boolean, 1)) : no_id;
    copy_block(begin, end, trip);
  }

  constexpr void copy_block(Id begin, Id end, const Trip& trip) {
    int guards = 0;
    for (Id id = begin; id < end; id = source_.last_of(id) + 1) {
      const Op op = source_[id].op;
      if (has(op, ir::is::jumps)) {
        jump(op, trip);
        break;
      }
      if (!opens_block(op)) {
        renamed_[id] = copy(source_[id], renamed_.data);
        continue;
      }
      is_loop(op) ? copy_loop(id, trip) : copy_branch(id, trip);
      if (source_.last_of(id) + 1 < end && is_left(id, source_.last_of(id), true)) {
        add(Op::if_begin, Type::none, read(trip.goes_on));
        ++guards;
      }
    }
    for (; guards > 0; --guards) {
      add(Op::if_end);
    }
  }

  constexpr void jump(Op op, const Trip& innermost) const {
    for (const Trip* trip = &innermost; trip != nullptr; trip = op == Op::early_return ? trip->outer : nullptr) {
      write(trip->goes_on, no_id);
      if (op != Op::loop_continue && trip->goes_again != no_id) {
        write(trip->goes_again, no_id);
      }
    }
  }

  constexpr void copy_branch(Id opener, const Trip& trip) {
    for (Id id = opener; source_[id].op != Op::if_end; id = source_.body_end(id)) {
      copy(source_[id], renamed_.data);
      copy_block(id + 1, source_.body_end(id), trip);
    }
    add(Op::if_end);
  }

  // A counted loop that may end early gets a condition.
  constexpr void copy_loop(Id opener, const Trip& outer) {
    const Instruction& loop = source_[opener];
    const Id end = source_.body_end(opener);
    Trip trip{&outer, loop.op == Op::loop_begin ? renamed_[loop.operands[0]] : no_id};
    if (loop.op == Op::loop_begin || !is_left(opener + 1, end, false)) {
      renamed_[opener] = copy(loop, renamed_.data);
    } else {
      const Id limit = renamed_[loop.operands[1]];
      const Id counter = variable(renamed_[loop.operands[0]]);
      trip.goes_again = variable(formula(Op::less, renamed_[loop.operands[0]], limit));
      add(Op::loop_begin, Type::none, trip.goes_again);
      renamed_[opener] = read(counter);
      const Id next = offset(renamed_[opener], 1);
      write(counter, next);
      write(trip.goes_again, formula(Op::less, next, limit));
    }
    copy_trip(opener + 1, end, trip);
    add(Op::loop_end);
  }

  const Outline& source_;
  List<Id>& renamed_;
};

}  // namespace streamdsl::detail::derivative
