// The derivative of a stencil adds to each neighbour of each instance. A kernel of its own does that the other way
// round, without atomics: each element works out its neighbours' terms, and adds them up. Another, near the edges, adds
// the terms that leave the domain or the stream.
#pragma once

#include <algorithm>

#include "streamdsl/autodiff/passes/split.hpp"

namespace streamdsl::detail::derivative {

inline constexpr int most_stencils = 4;

struct Stencil {
  int twin = 0;
  std::int64_t reach[max_rank] = {};  // The longest shift on each axis.
};

struct Stencils {
  int count = 0;
  Stencil at[most_stencils] = {};
};

class StencilPuller : Splitter {
 public:
  using Splitter::write_rest;

  Stencils stencils;

  constexpr StencilPuller(const Program& whole, int rank) : Splitter(whole, rank) {
    for (int twin = domain_ / 2; twin < domain_ && stencils.count < most_stencils; ++twin) {
      const Resource& resource = whole.resources[twin];
      if (resource.role == Role::scatter && resource.extents.rank == rank && find_taps(twin)) {
        stencils.at[stencils.count++] = measure(twin);
      }
    }
  }

  constexpr void write_edges(int twin, Builder& target) const {
    const Writer out(target);
    declare(target, true);
    Slice slice;
    find_slice(
        slice, [&](Id id) { return is_tap_of(twin, id); }, true);
    Id position[] = {no_id, no_id, no_id, no_id};
    for (int axis = 0; axis < rank_; ++axis) {
      const Id index = out.on_axis(Op::index, axis);
      position[axis] = out.formula(Op::subtract, index, begin_on(out, axis));
    }
    List<Id> renamed(code_.program.size);
    for (Id id = 0; id < code_.program.size; ++id) {
      if (is_tap_of(twin, id)) {
        out.when(is_left_out(out, id, renamed), [&] { out.copy(code_[id], renamed.data); });
      } else if (slice.needed[id]) {
        copy_for(out, id, position, 0, renamed);
      }
    }
    drop_unused_parameters(target);
  }

  // Its domain is the part of the whole's that lies in the twin, which it takes elementwise.
  constexpr void write_pull(int twin, Builder& target) const {
    const Writer out(target);
    declare(target, true);
    target.resources[twin].role = Role::in_out;
    target.resources[twin].extents = {};
    for (int field = 0; field < target.resources[twin].field_count; ++field) {
      Id sum = no_id;
      for (Id tap = 0; tap < code_.program.size; ++tap) {
        if (is_tap_of(twin, tap) && code_[tap].part == field) {
          sum = sum != no_id ? sum : out.field_of(Op::element, twin, field);
          pull(out, tap, sum);
        }
      }
    }
    drop_unused_parameters(target);
  }

 private:
  // Fewer are quicker as atomics, and so are dearer ones, whose shared work would be repeated.
  static constexpr int least_taps = 3;
  static constexpr int most_taps = 64;
  static constexpr int dearest_term = 60;

  static constexpr Id and_below(const Writer& out, Id condition, Id value, Id limit) {
    const Id natural = out.as(Type::u32, value);
    return out.formula(Op::bit_and, condition, out.formula(Op::less, natural, out.as(Type::u32, limit)));
  }

  [[nodiscard]] constexpr bool is_tap_of(int twin, Id id) const { return moves_[id] && code_[id].resource == twin; }

  constexpr Id is_left_out(const Writer& out, Id tap, const List<Id>& renamed) const {
    Id is_pulled = out.whole(Type::boolean, 1);
    for (int axis = 0; axis < rank_; ++axis) {
      const Id index = renamed[shift_of(tap, axis)];
      const Id position = out.formula(Op::subtract, index, begin_on(out, axis));
      is_pulled = and_below(out, is_pulled, position, count_on(out, axis));
      is_pulled = and_below(out, is_pulled, index, out.on_axis(Op::extent, axis, code_[tap].resource));
    }
    return out.formula(Op::bit_not, is_pulled);
  }

  [[nodiscard]] constexpr Stencil measure(int twin) const {
    Stencil stencil{twin};
    for (Id id = 0; id < code_.program.size; ++id) {
      for (int axis = 0; axis < rank_ && is_tap_of(twin, id); ++axis) {
        stencil.reach[axis] = std::max(stencil.reach[axis], reach_of(shift_of(id, axis)));
      }
    }
    return stencil;
  }

  // No less than the magnitude of a shift.
  [[nodiscard]] constexpr std::int64_t reach_of(Id id) const {
    const Instruction& instruction = code_[id];
    if (is_given(id)) {
      const std::int64_t value =
          instruction.op == Op::constant ? from_bits<std::int32_t>(instruction.bits) : max_extent;
      return std::max(value, -value);
    }
    return instruction.op == Op::index ? 0 : reach_of(instruction.operands[0]) + reach_of(instruction.operands[1]);
  }

  constexpr void pull(const Writer& out, Id tap, Id sum) const {
    Id position[] = {no_id, no_id, no_id, no_id};
    Id is_there = out.whole(Type::boolean, 1);
    for (int axis = 0; axis < rank_; ++axis) {
      const Id shift =
          write_again(out, shift_of(tap, axis), begin_on(out, axis), [&](Id id) { return code_[id].op == Op::index; });
      position[axis] = out.formula(Op::subtract, out.on_axis(Op::index, axis), shift);
      is_there = and_below(out, is_there, position[axis], count_on(out, axis));
    }
    Slice slice;
    find_slice(slice, [&](Id id) { return id == tap; });
    List<Id> renamed(code_.program.size);
    for (Id id = 0; id < code_.program.size; ++id) {
      if (id == tap) {
        const Id term = renamed[code_[tap].operands[1]];
        const Id counted = out.select(is_there, term, out.zero(out.type_at(term)));
        out.write(sum, out.plus(out.read(sum), counted));
      } else if (slice.needed[id]) {
        copy_for(out, id, position, 0, renamed);
      }
    }
  }

  constexpr bool find_taps(int twin) {
    List<Id> taps;
    for (Id id = 0; id < code_.program.size; ++id) {
      bool is_tap = code_[id].resource == twin && taps.size < most_taps && is_term(id);
      for (int axis = 0; is_tap && axis < rank_; ++axis) {
        is_tap = shift_of(id, axis) != no_id;
      }
      if (is_tap && is_cheap(id)) {
        taps.push(id);
      }
    }
    const bool pays = taps.size >= least_taps * code_.program.resources[twin].field_count;
    for (int number = 0; number < taps.size; ++number) {
      moves_[taps[number]] = pays;
    }
    return pays;
  }

  [[nodiscard]] constexpr bool is_cheap(Id tap) const {
    Slice slice;
    find_slice(slice, [&](Id id) { return id == tap; });
    int cost = 0;
    for (Id id = 0; id < code_.program.size; ++id) {
      cost += !slice.needed[id]       ? 0
              : is_loop(code_[id].op) ? dearest_term
                                      : ir::profile_of(code_.program, id, id + 1).cost;
    }
    return cost < dearest_term && !slice.reads_scatter;
  }

  // A tap's index on an axis, before it is brought within the stream, if that is the instance's own plus a given
  // number.
  [[nodiscard]] constexpr Id shift_of(Id tap, int axis) const {
    const auto is_extent = [&](Id id) {
      const int resource = code_[id].resource;
      return code_[id].op == Op::extent && code_[id].part == axis &&
             (resource == code_[tap].resource || resource == code_[tap].resource - domain_ / 2);
    };
    const auto operand = [&](Id id, int slot) { return code_[id].operands[slot]; };
    Id index = operand(operand(tap, 0), axis);
    // Only reverse mode's own clamp names the twin's extent.
    if (code_[index].op == Op::min && code_[operand(index, 1)].op == Op::subtract) {
      const Id extent = operand(operand(index, 1), 0);
      index =
          is_extent(extent) && code_[extent].resource == code_[tap].resource ? operand(operand(index, 0), 0) : index;
    }
    if ((code_[index].op == Op::wrap || code_[index].op == Op::mirror) && is_extent(operand(index, 1))) {
      index = operand(index, 0);
    }
    return is_shift(index, axis) ? index : no_id;
  }

  [[nodiscard]] constexpr bool is_shift(Id id, int axis) const {
    const Instruction& instruction = code_[id];
    const Id* const operands = instruction.operands;
    if (instruction.op == Op::add && is_given(operands[0])) {
      return is_shift(operands[1], axis);
    }
    return instruction.op == Op::add || instruction.op == Op::subtract
               ? is_given(operands[1]) && is_shift(operands[0], axis)
               : instruction.op == Op::index && instruction.part == axis;
  }
};

}  // namespace streamdsl::detail::derivative
