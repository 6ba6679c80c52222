// Runs a program that was made at run time, and so has no native code: one that prints, or is checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/cpu/parallel.hpp"
#include "streamdsl/cpu/scalar_arithmetic.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"

namespace streamdsl::detail::cpu {

// Where a program's values and arrays lie among an instance's words, or its group's.
struct WordLayout {
  // The words of the arrays with this role that come before resource `end`.
  STREAMDSL_DETAIL_COLD static std::int64_t arrays(const ir::Program& program, ir::Role role, int end) {
    std::int64_t words = 0;
    for (int number = program.parameter_count; number < end; ++number) {
      const ir::Resource& array = program.resources[number];
      words += array.role == role ? array.extents.product() * array.field_count : 0;
    }
    return words;
  }

  static std::int64_t own(const ir::Program& program) {
    return program.size + arrays(program, ir::Role::private_array, program.resource_count);
  }

  STREAMDSL_DETAIL_COLD static std::int64_t with_calls(const ir::Program& program) {
    std::int64_t deepest = 0;
    for (const ir::Instruction& instruction : program) {
      deepest = most(deepest, instruction.op == Op::call ? with_calls(*instruction.callee) : 0);
    }
    return own(program) + deepest;
  }
};

// One instance, or one call of a function. A location's value is the address of its element, or 0 if there is none.
struct Interpreter {
  const ir::Program* program;
  std::uint64_t* values;
  const Launch* launch = nullptr;      // Null in a function,
  std::uint64_t* arguments = nullptr;  // whose result and arguments are here.
  std::uint64_t* shared = nullptr;
  Axes group_id{};
  Axes group_index{};
  Axes position{};  // From the corner of the launch.
  bool active = true;
  ir::Id next = 0;

  // Runs up to a barrier or the end. Returns whether it has ended.
  STREAMDSL_DETAIL_COLD bool resume() {
    while (next < program->size) {
      const ir::Id id = next++;
      const ir::Instruction& instruction = program->code[id];
      if (instruction.op == Op::barrier) {
        return false;
      }
      if (instruction.op >= Op::if_begin) {
        follow_control(id);
      } else {
        values[id] = is_arithmetic(instruction.op) ? calculate(instruction)
                     : instruction.op < Op::locate ? look_up(instruction)
                                                   : access(instruction);
      }
    }
    for (ir::Id id = 0; id < program->size; ++id) {
      if (program->code[id].op == Op::element && program->code[id].flags != 0 && active) {
        std::memcpy(place_of_element(program->code[id]), values + id, size_of(program->code[id].type));
      }
    }
    return true;
  }

 private:
  [[nodiscard]] std::uint64_t operand(const ir::Instruction& instruction, int slot) const {
    return instruction.operands[slot] == ir::no_id ? 0 : values[instruction.operands[slot]];
  }

  [[nodiscard]] const ir::Resource& resource_of(const ir::Instruction& instruction) const {
    return program->resources[instruction.resource];
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD void* place_of_element(const ir::Instruction& element) const {
    if (launch == nullptr) {
      return arguments + element.resource;
    }
    return host_pointer<void>(launch->arguments[element.resource].address_of(position) +
                              resource_of(element).fields[element.part].offset);
  }

  STREAMDSL_DETAIL_COLD static std::uint64_t load(Type type, const void* place) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, place, size_of(type));
    return wrapped(type, bits);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t calculate(const ir::Instruction& instruction) const {
    const Type from = program->code[instruction.operands[0]].type;
    std::uint64_t given[] = {0, operand(instruction, 0), operand(instruction, 1), operand(instruction, 2)};
    switch (instruction.op) {
      case Op::select:
        return given[1] != 0 ? given[2] : given[3];
      case Op::convert:
        return convert_any(instruction.type, from, given[1]);
      case Op::bit_cast:
        return wrapped(instruction.type, given[1]);
      case Op::call:
        Interpreter{instruction.callee, values + WordLayout::own(*program), nullptr, given}.resume();
        return given[0];
      default:
        if (instruction.op == Op::mad && instruction.flags != 0) {
          std::uint64_t& negated = given[instruction.flags == ir::negated_product ? 1 : 3];
          negated = compute_any(Op::negate, from, negated);
        }
        return compute_any(instruction.op, from, given[1], given[2], given[3]);
    }
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t look_up(const ir::Instruction& instruction) const {
    const int part = instruction.part;
    switch (instruction.op) {
      case Op::constant:
        return instruction.bits;
      case Op::uniform:
        return load(instruction.type, host_pointer<void>(launch->arguments[instruction.resource].address +
                                                         resource_of(instruction).fields[part].offset));
      case Op::extent:
        return to_bits(launch->arguments[instruction.resource].extents[part]);
      case Op::domain_extent:
        return to_bits(launch->extents[part]);
      case Op::index:
        return wrapped(Type::i32, to_bits(launch->begin[part] + position[part]));
      case Op::group_index:
        return to_bits(group_index[part]);
      case Op::group_id:
        return to_bits(group_id[part]);
      case Op::active:
        return to_bits(active);
      case Op::element:
        return active && resource_of(instruction).role != ir::Role::output
                   ? load(instruction.type, place_of_element(instruction))
                   : 0;
      case Op::write:
        return values[instruction.operands[0]] = operand(instruction, 1);
      default:
        return operand(instruction, 0);
    }
  }

  // An array has a word for each field.
  [[nodiscard]] STREAMDSL_DETAIL_COLD Region region_of(int number) const {
    const ir::Resource& resource = program->resources[number];
    if (!is_array(resource.role)) {
      return launch->arguments[number];
    }
    const std::int64_t before = WordLayout::arrays(*program, resource.role, number);
    const std::uint64_t* const first = resource.role == ir::Role::table          ? program->words + resource.first_word
                                       : resource.role == ir::Role::shared_array ? shared + before
                                                                                 : values + program->size + before;
    return Region::dense(host_address(first), std::int64_t{8} * resource.field_count, resource.extents);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t locate(const ir::Instruction& location) const {
    const Region region = region_of(location.resource);
    Axes indices = region.extents;
    for (int axis = 0; axis < indices.rank; ++axis) {
      const auto index = static_cast<std::int64_t>(operand(location, axis));
      indices[axis] = least(most(index, 0), region.extents[axis] - 1);
      if (indices[axis] < 0 || (indices[axis] != index && resource_of(location).role == ir::Role::scatter)) {
        return 0;
      }
    }
    return region.address_of(indices);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD std::uint64_t access(const ir::Instruction& instruction) const {
    const ir::Resource& resource = resource_of(instruction);
    if (instruction.op == Op::locate) {
      return locate(instruction);
    }
    if (instruction.op == Op::fill) {
      auto* const words = host_pointer<std::uint64_t>(region_of(instruction.resource).address);
      for (std::int64_t item = 0; item < resource.extents.product(); ++item) {
        words[item * resource.field_count + instruction.part] = operand(instruction, 0);
      }
      return 0;
    }
    if (operand(instruction, 0) == 0) {
      return 0;
    }
    std::byte* const place =
        host_pointer<std::byte>(operand(instruction, 0)) +
        (is_array(resource.role) ? 8 * to_bits(instruction.part) : resource.fields[instruction.part].offset);
    if (instruction.op == Op::store) {
      std::memcpy(place, values + instruction.operands[1], size_of(instruction.type));
      return 0;
    }
    return instruction.op == Op::load ? load(instruction.type, place) : update(instruction, place);
  }

  STREAMDSL_DETAIL_COLD std::uint64_t update(const ir::Instruction& atomic, void* place) const {
    constexpr Op operations[] = {Op::add, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor};
    const auto kind = static_cast<ir::Atomic>(atomic.flags);
    auto* const narrow = static_cast<std::uint32_t*>(place);
    auto* const wide = static_cast<std::uint64_t*>(place);
    const bool is_wide = size_of(atomic.type) == 8;
    while (true) {
      const std::uint64_t old = wrapped(
          atomic.type, is_wide ? __atomic_load_n(wide, __ATOMIC_RELAXED) : __atomic_load_n(narrow, __ATOMIC_RELAXED));
      const std::uint64_t updated = kind < ir::Atomic::exchange
                                        ? compute_any(operations[atomic.flags], atomic.type, old, operand(atomic, 1))
                                    : kind == ir::Atomic::exchange || old == operand(atomic, 2) ? operand(atomic, 1)
                                                                                                : old;
      if (is_wide ? __sync_bool_compare_and_swap(wide, old, updated)
                  : __sync_bool_compare_and_swap(narrow, static_cast<std::uint32_t>(old),
                                                 static_cast<std::uint32_t>(updated))) {
        return old;
      }
    }
  }

  // The nearest instruction after `id` that closes a block around it and is `wanted` or `also`.
  [[nodiscard]] STREAMDSL_DETAIL_COLD ir::Id find_after(ir::Id id, Op wanted, Op also) const {
    for (int depth = 0;;) {
      const Op op = program->code[++id].op;
      if (depth == 0 && (op == wanted || op == also)) {
        return id;
      }
      depth += opens_block(op) ? 1 : closes_block(op) && depth > 0 ? -1 : 0;
    }
  }

  STREAMDSL_DETAIL_COLD void enter_or_skip(ir::Id loop) {
    const ir::Instruction& header = program->code[loop];
    const std::uint64_t enters = header.op == Op::loop_begin
                                     ? operand(header, 0)
                                     : compute_any(Op::less, header.type, values[loop], operand(header, 1));
    next = 1 + (enters != 0 ? loop : find_after(loop, Op::loop_end, Op::loop_end));
  }

  STREAMDSL_DETAIL_COLD void follow_control(ir::Id id) {
    const ir::Instruction& instruction = program->code[id];
    const Op op = instruction.op;
    if (op == Op::else_begin || (op == Op::if_begin && operand(instruction, 0) == 0)) {
      next = find_after(id, Op::else_begin, Op::if_end) + 1;
    } else if (is_loop(op)) {
      values[id] = operand(instruction, 0);
      enter_or_skip(id);
    } else if (op == Op::loop_end) {
      const ir::Id loop = program->opener_of(id);
      ++values[loop];  // A counter is below its end, so this cannot wrap.
      enter_or_skip(loop);
    } else if (is_jump(op)) {
      next = op == Op::early_return ? program->size
                                    : find_after(id, Op::loop_end, Op::loop_end) + (op == Op::loop_break ? 1 : 0);
    }
  }
};

// A group's instances take turns from barrier to barrier. Without a Group, each is alone in one.
STREAMDSL_DETAIL_COLD inline void interpret(const Launch& launch, bool parallel) {
  const ir::Program& program = *launch.kernel->program;
  const Axes group = program.group.rank != 0 ? program.group : Axes::filled(launch.extents.rank, 1);
  Axes groups = group;
  for (int axis = 0; axis < group.rank; ++axis) {
    groups[axis] = divide_up(launch.extents[axis], group[axis]);
  }
  const std::int64_t members = group.product();
  const std::int64_t shared_words = WordLayout::arrays(program, ir::Role::shared_array, program.resource_count);
  const std::int64_t own_words = WordLayout::with_calls(program);
  const std::int64_t words = shared_words + members * own_words;
  const Schedule schedule{groups.product(), parallel, true, 1, 8 * words + members * std::int64_t{sizeof(Interpreter)}};
  in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
    auto* const shared = reinterpret_cast<std::uint64_t*>(scratch);
    auto* const instances = reinterpret_cast<Interpreter*>(shared + words);
    for (std::int64_t number = first; number < last; ++number) {
      std::memset(shared, 0, 8 * static_cast<std::size_t>(shared_words));
      for (std::int64_t member = 0; member < members; ++member) {
        Interpreter& instance = instances[member] = {&program,
                                                     shared + shared_words + member * own_words,
                                                     &launch,
                                                     nullptr,
                                                     shared,
                                                     position_of(number, groups),
                                                     position_of(member, group),
                                                     group};
        for (int axis = 0; axis < group.rank; ++axis) {
          instance.position[axis] = instance.group_id[axis] * group[axis] + instance.group_index[axis];
          instance.active = instance.active && instance.position[axis] < launch.extents[axis];
        }
      }
      for (bool ended = false; !ended;) {
        for (std::int64_t member = 0; member < members; ++member) {
          ended = instances[member].resume();
        }
      }
    }
  });
}

}  // namespace streamdsl::detail::cpu
