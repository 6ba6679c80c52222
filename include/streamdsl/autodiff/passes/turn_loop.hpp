// Where every instance of a derivative adds to the same elements, trip by trip, as in an n-body step, atomics would
// queue. So those sums move to a kernel with an instance for each trip, which loops over the whole's instances.
#pragma once

#include "streamdsl/autodiff/passes/split.hpp"

namespace streamdsl::detail::derivative {

class LoopTurner : Splitter {
 public:
  using Splitter::write_rest;

  static constexpr int most_abreast = 4;

  // Of the loop whose sums can move, or no_id.
  Id loop = no_id;

  constexpr LoopTurner(const Program& whole, int rank) : Splitter(whole, rank) {
    for (Id id = 0; id < whole.size && loop == no_id && rank == 1; id = code_.last_of(id) + 1) {
      const Instruction& opener = code_[id];
      if (opener.op == Op::count_begin && opener.type == Type::i32 && is_given(opener.operands[0]) &&
          is_given(opener.operands[1])) {
        loop = id;
        loop = find_sums() && are_trips_apart() ? id : no_id;
      }
    }
  }

  // On a GPU, a short trip spends a third of its time on what the whole's instance brings. Several trips can share
  // that.
  [[nodiscard]] constexpr bool is_short() const {
    Slice slice;
    find_slice(slice, [&](Id id) { return moves_[id]; });
    int length = 0;
    for (Id id = loop; id < code_.body_end(loop); ++id) {
      length += slice.needed[id] ? 1 : 0;
    }
    return length <= longest_shared;
  }

  // Its domain has a column for each `abreast` trips. Its rows take the whole's instances in turn.
  constexpr void write_turned(int abreast, Builder& target) const {
    const Writer out(target);
    declare(target, true);
    Slice slice;
    find_slice(slice, [&](Id id) { return moves_[id]; });
    Trip trips[most_abreast];
    for (int number = 0; number < abreast; ++number) {
      start_trip(out, number, trips[number]);
    }
    const Id row = out.on_axis(Op::index, 0);
    const Id rows = out.on_axis(Op::domain_extent, 0);
    const Id later = out.offset(out.formula(Op::subtract, count_on(out, 0), row), -1);
    const Id turns = out.offset(out.formula(Op::divide, later, rows), 1);
    out.count(out.zero(Type::i32), turns, [&](Id turn) {
      const Id position[] = {out.plus(row, out.formula(Op::multiply, turn, rows)), no_id, no_id, no_id};
      List<Id> renamed(code_.program.size);
      for (int number = 0; number < abreast; ++number) {
        const Trip& trip = trips[number];
        renamed[loop] = trip.counter;
        for (Id id = number == 0 ? 0 : loop; id < code_.body_end(loop); ++id) {
          if (moves_[id]) {
            out.write(trip.sums[id], out.plus(out.read(trip.sums[id]), renamed[code_[id].operands[1]]));
          } else if (slice.needed[id] && id != loop) {
            copy_for(out, id, position, 1, renamed);
          }
        }
      }
    });
    for (int number = 0; number < abreast; ++number) {
      out.when(trips[number].is_own, [&] { finish_trip(out, trips[number]); });
    }
    drop_unused_parameters(target);
  }

 private:
  static constexpr int longest_shared = 200;

  struct Trip {
    Id counter = no_id;
    Id is_own = no_id;
    List<Id> sums;
  };

  // The columns take the trips in rounds. The last round is moved back to fit, and so repeats a few trips in vain.
  constexpr void start_trip(const Writer& out, int round, Trip& trip) const {
    const Id first = out.out.emit(code_[code_[loop].operands[0]]);
    const Id count = out.formula(Op::subtract, out.out.emit(code_[code_[loop].operands[1]]), first);
    const Id columns = out.on_axis(Op::domain_extent, 1);
    const Id earlier = out.formula(Op::multiply, columns, out.whole(Type::i32, round));
    const Id skipped = out.formula(Op::min, earlier, out.formula(Op::subtract, count, columns));
    const Id number = out.plus(skipped, out.on_axis(Op::index, 1));
    trip.counter = out.plus(first, number);
    trip.is_own = out.formula(Op::less_equal, earlier, number);
    for (Id id = 0; id < code_.program.size; ++id) {
      trip.sums.push(moves_[id] ? out.variable(out.zero(code_[id].type)) : no_id);
    }
  }

  constexpr void finish_trip(const Writer& out, const Trip& trip) const {
    for (Id id = loop; id < code_.program.size; ++id) {
      if (moves_[id]) {
        const Id location =
            write_again(out, code_[id].operands[0], trip.counter, [&](Id other) { return other == loop; });
        out.add_indivisibly(location, code_[id].part, out.read(trip.sums[id]));
      }
    }
  }

  [[nodiscard]] constexpr bool is_same_for_all(Id id, int depth = 8) const {
    bool same = depth != 0 && (is_arithmetic(code_[id].op) || code_[id].op == Op::locate);
    for (int slot = 0; same && slot < ir::max_operands && code_[id].operands[slot] != no_id; ++slot) {
      same = is_same_for_all(code_[id].operands[slot], depth - 1);
    }
    return same || id == loop || is_given(id);
  }

  constexpr bool find_sums() {
    bool any = false;
    for (Id id = 0; id < code_.program.size; ++id) {
      moves_[id] = id > loop && id < code_.body_end(loop) && is_term(id) && is_same_for_all(code_[id].operands[0]);
      any = any || moves_[id];
    }
    return any;
  }

  // Whether a trip's terms need neither an earlier trip nor another loop, which each trip would have to run again.
  [[nodiscard]] constexpr bool are_trips_apart() const {
    Slice slice;
    find_slice(slice, [&](Id id) { return moves_[id]; });
    bool apart = !slice.reads_scatter;
    for (Id id = 0; id < code_.program.size; ++id) {
      const bool is_carried = id > loop && code_.changes(id) && code_.state_of(id) < loop;
      apart = apart && !(slice.needed[id] && (is_carried || (is_loop(code_[id].op) && id < loop)));
    }
    return apart;
  }
};

}  // namespace streamdsl::detail::derivative
