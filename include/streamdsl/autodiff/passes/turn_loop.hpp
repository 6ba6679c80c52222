// Where every instance of a derivative adds to the same elements, trip by trip, as in an n-body step, atomics would
// queue. So those sums move to a second kernel, with an instance for each trip, which loops over the first's instances.
#pragma once

#include "streamdsl/autodiff/passes/derive_kernel.hpp"

namespace streamdsl::detail::derivative {

// A further parameter of the second kernel: the first's first index, and its count of instances.
using TurnedDomain = Vec<std::int32_t, 2>;

class LoopTurner {
 public:
  // Of the loop whose sums can move, or no_id.
  Id loop = no_id;

  // The program is a derivative in reverse mode, for a domain of rank 1.
  constexpr explicit LoopTurner(const Program& program)
      : code_(program, 0), moves_(program.size), needed_(program.size) {
    for (Id id = 0; id < program.size && loop == no_id; id = code_.last_of(id) + 1) {
      const Instruction& opener = code_[id];
      if (opener.op == Op::count_begin && opener.type == Type::i32 && is_given(opener.operands[0]) &&
          is_given(opener.operands[1])) {
        loop = id;
        loop = find_sums() && are_trips_apart() ? id : no_id;
      }
    }
  }

  // The program without those sums.
  constexpr void write_rest(Builder& target) const {
    Builder rest;
    copy_without(false, rest);
    declare(target, false);
    keep_needed(rest, 0, target);
    drop_unused_parameters(target);
  }

  // Its domain has a row for each share of the first's instances, and a column for each trip.
  constexpr void write_turned(Builder& target) const {
    const Writer out(target);
    const int domain = code_.program.parameter_count;
    declare(target, true);
    List<Id> renamed(code_.program.size);
    List<Id> sums(code_.program.size);
    const Id trip = out.on_axis(Op::index, 1);
    renamed[loop] = out.plus(trip, write_again(out, code_[loop].operands[0], no_id));
    for (Id id = loop; id < code_.program.size; ++id) {
      sums[id] = moves_[id] ? out.variable(out.zero(code_[id].type)) : no_id;
    }
    const Id count = out.field_of(Op::uniform, domain, 1);
    for_share(out, out.on_axis(Op::index, 0), count, [&](Id instance) {
      for (Id id = 0; id < code_.body_end(loop); ++id) {
        Instruction instruction = code_[id];
        instruction.resource += instruction.resource >= domain ? 1 : 0;
        if (moves_[id]) {
          out.write(sums[id], out.plus(out.read(sums[id]), renamed[instruction.operands[1]]));
        } else if (needed_[id] && instruction.op == Op::read && code_[instruction.operands[0]].op == Op::element) {
          renamed[id] = renamed[instruction.operands[0]];
        } else if (needed_[id] && id != loop) {
          renamed[id] = instruction.op == Op::element
                            ? out.load(out.locate(instruction.resource, instance), instruction.part)
                        : instruction.op == Op::index         ? out.plus(instance, out.field_of(Op::uniform, domain, 0))
                        : instruction.op == Op::domain_extent ? count
                                                              : out.copy(instruction, renamed.data);
        }
      }
    });
    for (Id id = loop; id < code_.program.size; ++id) {
      if (moves_[id]) {
        const Id location = write_again(out, code_[id].operands[0], renamed[loop]);
        out.add_indivisibly(location, code_[id].part, out.read(sums[id]));
      }
    }
    drop_unused_parameters(target);
  }

 private:
  // Rows take the instances in turn.
  template <class Body>
  static constexpr void for_share(const Writer& out, Id row, Id count, const Body& body) {
    const Id rows = out.on_axis(Op::domain_extent, 0);
    const Id turns =
        out.offset(out.formula(Op::divide, out.offset(out.formula(Op::subtract, count, row), -1), rows), 1);
    out.count(out.zero(Type::i32), turns, [&](Id turn) { body(out.plus(row, out.formula(Op::multiply, turn, rows))); });
  }

  // The host can read it.
  [[nodiscard]] constexpr bool is_given(Id id) const {
    return code_[id].op == Op::constant || code_[id].op == Op::uniform || code_[id].op == Op::extent;
  }

  [[nodiscard]] constexpr bool is_same_for_all(Id id, int depth = 16) const {
    bool same = depth != 0 && (is_arithmetic(code_[id].op) || code_[id].op == Op::locate);
    for (int slot = 0; same && slot < ir::max_operands && code_[id].operands[slot] != no_id; ++slot) {
      same = is_same_for_all(code_[id].operands[slot], depth / 2 + depth / 4);
    }
    return same || id == loop || is_given(id);
  }

  constexpr Id write_again(const Writer& out, Id id, Id counter) const {
    Instruction instruction = code_[id];
    for (int slot = 0; id != loop && slot < ir::max_operands && instruction.operands[slot] != no_id; ++slot) {
      instruction.operands[slot] = write_again(out, instruction.operands[slot], counter);
    }
    return id == loop ? counter : out.out.emit(instruction);
  }

  [[nodiscard]] constexpr bool is_only_added_to(int resource) const {
    bool only = true;
    for (const Instruction& access : code_.program) {
      only = only && (!has(access.op, ir::is::accesses) || access.resource != resource ||
                      (access.op == Op::atomic && static_cast<ir::Atomic>(access.flags) == ir::Atomic::add));
    }
    return only;
  }

  constexpr bool find_sums() {
    bool any = false;
    for (Id id = 0; id < code_.program.size; ++id) {
      moves_[id] = id > loop && id < code_.body_end(loop) && code_[id].op == Op::atomic &&
                   is_same_for_all(code_[id].operands[0]) && is_only_added_to(code_[id].resource);
      any = any || moves_[id];
    }
    return any;
  }

  // Whether a trip's terms need neither an earlier trip nor another loop, which each trip would have to run again.
  constexpr bool are_trips_apart() {
    Builder sums;
    copy_without(true, sums);
    const Outline outline(sums.program(), 0);
    const Pruner pruner(outline);
    bool apart = true;
    for (Id id = 0; id < code_.program.size; ++id) {
      const Op op = code_[id].op;
      needed_[id] = pruner.needs(id);
      const bool is_carried = id > loop && code_.changes(id) && code_.state_of(id) < loop;
      const bool is_unsettled = has(op, ir::is::accesses) && code_.resource_of(id).role == Role::scatter && !moves_[id];
      apart = apart && !(needed_[id] && (is_carried || is_unsettled || (is_loop(op) && id < loop)));
    }
    return apart;
  }

  // Under the same names, without the sums that move, or else without any other result.
  constexpr void copy_without(bool keeps_sums, Builder& target) const {
    declare(target, false);
    for (Id id = 0; id < code_.program.size; ++id) {
      const Id state = code_.state_of(id);
      const bool is_result =
          code_[id].op == Op::atomic || (code_.changes(id) && (state == no_id || code_[state].op == Op::element));
      const bool is_dropped = is_result && moves_[id] != keeps_sums;
      target.emit(is_dropped ? Instruction{.op = Op::constant, .type = code_[id].type} : code_[id]);
    }
  }

  constexpr void declare(Builder& target, bool is_turned) const {
    const Program& program = code_.program;
    for (int number = 0; number < program.resource_count; ++number) {
      Resource resource = program.resources[number];
      if (is_turned && is_elementwise(resource.role)) {
        resource.role = Role::gather;
        resource.extents.rank = 1;
      }
      number < program.parameter_count ? target.add_parameter(resource) : target.resources.push(resource);
      if (is_turned && number + 1 == program.parameter_count) {
        target.add_parameter(ir::resource_of<TurnedDomain>(Role::uniform));
      }
    }
    copy_tables(program, target);
  }

  Outline code_;
  List<bool> moves_;
  List<bool> needed_;
};

}  // namespace streamdsl::detail::derivative
