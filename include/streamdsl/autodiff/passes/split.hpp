// What the passes share that move a gather's derivatives out of atomics, and into a kernel of their own.
#pragma once

#include <array>

#include "streamdsl/autodiff/passes/derive_kernel.hpp"

namespace streamdsl::detail::derivative {

// Each of the kernels has this further parameter: the first index of the whole's domain on each axis, and then the
// counts.
using WholeDomain = std::array<std::int32_t, 2 * std::size_t{max_rank}>;

// The whole is a derivative in reverse mode.
class Splitter {
 protected:
  // What some of the sums need of the whole.
  struct Slice {
    List<bool> needed;
    bool reads_scatter = false;  // Other instances may have changed that by then.
  };

  constexpr Splitter(const Program& whole, int rank)
      : code_(whole, 0), rank_(rank), domain_(whole.parameter_count), moves_(whole.size) {}

  // The host can read it.
  [[nodiscard]] constexpr bool is_given(Id id) const {
    return code_[id].op == Op::constant || code_[id].op == Op::uniform || code_[id].op == Op::extent;
  }

  // Whether it is an atomic on a resource that is only added to.
  [[nodiscard]] constexpr bool is_term(Id id) const {
    bool only = code_[id].op == Op::atomic;
    for (Id other = 0; only && other < code_.program.size; ++other) {
      const Instruction& access = code_[other];
      only = !has(access.op, ir::is::accesses) || access.resource != code_[id].resource ||
             (access.op == Op::atomic && static_cast<ir::Atomic>(access.flags) == ir::Atomic::add);
    }
    return only;
  }

  // For the values of the terms that `wanted` accepts, and perhaps for their locations.
  template <class Wanted>
  constexpr void find_slice(Slice& slice, const Wanted& wanted, bool locates = false) const {
    Builder terms;
    declare(terms, false);
    for (Id id = 0; id < code_.program.size; ++id) {
      const Id state = code_.state_of(id);
      const bool is_result =
          code_[id].op == Op::atomic || (code_.changes(id) && (state == no_id || code_[state].op == Op::element));
      terms.emit(wanted(id)  ? Instruction{.op = Op::note,
                                           .operands = {code_[id].operands[1], locates ? code_[id].operands[0] : no_id,
                                                        no_id, no_id}}
                 : is_result ? Instruction{.op = Op::constant}
                             : shifted(id));
    }
    const Outline outline(terms.program(), 0);
    const Pruner pruner(outline);
    for (Id id = 0; id < code_.program.size; ++id) {
      slice.needed.push(pruner.needs(id) && !wanted(id));
      slice.reads_scatter = slice.reads_scatter || (slice.needed[id] && has(code_[id].op, ir::is::accesses) &&
                                                    code_.resource_of(id).role == Role::scatter);
    }
  }

  // In a kernel of its own, the whole's elements are gathered.
  constexpr void declare(Builder& target, bool gathers) const {
    for (int number = 0; number < code_.program.resource_count; ++number) {
      Resource resource = code_.program.resources[number];
      if (gathers && is_elementwise(resource.role)) {
        resource.role = Role::gather;
        resource.extents.rank = rank_;
      }
      number < domain_ ? target.add_parameter(resource) : target.resources.push(resource);
      if (number + 1 == domain_) {
        target.add_parameter(ir::resource_of<WholeDomain>(Role::uniform));
      }
    }
    copy_tables(code_.program, target);
  }

  // Its array comes after the further parameter.
  [[nodiscard]] constexpr Instruction shifted(Id id) const {
    Instruction instruction = code_[id];
    instruction.resource += instruction.resource >= domain_ ? 1 : 0;
    return instruction;
  }

  constexpr Id begin_on(const Writer& out, int axis) const { return out.field_of(Op::uniform, domain_, axis); }
  constexpr Id count_on(const Writer& out, int axis) const {
    return out.field_of(Op::uniform, domain_, max_rank + axis);
  }

  // Writes an instruction as the whole's instance at `position` runs it, counting from the corner of the domain.
  constexpr void copy_for(const Writer& out, Id id, const Id (&position)[max_rank], unsigned in_range,
                          List<Id>& renamed) const {
    const Instruction instruction = shifted(id);
    if (instruction.op == Op::element) {
      const Id location = out.locate(instruction.resource, position[0], position[1], position[2], position[3]);
      out.out.code[location].flags |= in_range;
      renamed[id] = out.load(location, instruction.part);
    } else if (instruction.op == Op::read && code_[instruction.operands[0]].op == Op::element) {
      renamed[id] = renamed[instruction.operands[0]];
    } else if (instruction.op == Op::index) {
      renamed[id] = out.plus(position[instruction.part], begin_on(out, instruction.part));
    } else {
      renamed[id] =
          instruction.op == Op::domain_extent ? count_on(out, instruction.part) : out.copy(instruction, renamed.data);
    }
  }

  // Writes a formula anew, with `value` in the place of each instruction that `is_replaced` accepts.
  template <class IsReplaced>
  constexpr Id write_again(const Writer& out, Id id, Id value, const IsReplaced& is_replaced) const {
    if (is_replaced(id)) {
      return value;
    }
    Instruction instruction = code_[id];
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != no_id; ++slot) {
      instruction.operands[slot] = write_again(out, instruction.operands[slot], value, is_replaced);
    }
    return out.out.emit(instruction);
  }

  // The whole, without the sums that move.
  constexpr void write_rest(Builder& target) const {
    Builder rest;
    const Writer out(rest);
    List<Id> renamed(code_.program.size);
    declare(rest, false);
    for (Id id = 0; id < code_.program.size; ++id) {
      renamed[id] = moves_[id] ? no_id : out.copy(shifted(id), renamed.data);
    }
    declare(target, false);
    keep_needed(rest, 0, target);
    drop_unused_parameters(target);
  }

  Outline code_;
  int rank_;
  int domain_;
  List<bool> moves_;
};

}  // namespace streamdsl::detail::derivative
