// The derivative of a whole kernel. It has the kernel's parameters, and then a twin for each.
#pragma once

#include <array>

#include "streamdsl/autodiff/passes/derive.hpp"

namespace streamdsl::detail::derivative {

// What stands in the place of a parameter that a derivative has no use for. Any host byte will do as its argument.
inline constexpr Resource unused_parameter = ir::resource_of<bool>(Role::uniform);

// In forward mode a twin has its parameter's role. In reverse mode an output's is an input, a gather's or a scatter's
// is a scatter, and the others are read and written, with an element for each instance.
constexpr Role role_of_twin(Mode mode, Role role) {
  return mode == Mode::forward                           ? role
         : role == Role::output                          ? Role::input
         : role == Role::gather || role == Role::scatter ? Role::scatter
                                                         : Role::in_out;
}

inline constexpr auto float_fields = [] {
  std::array<Field, 16> fields;
  for (std::uint32_t number = 0; number < fields.size(); ++number) {
    fields[number] = {Type::f32, 4 * number};
  }
  return fields;
}();

// Reverse mode sums, and a half type would soon stop counting. So the twin of a few halves has floats.
constexpr Resource with_wide_floats(Resource element) {
  bool is_narrow = element.field_count <= static_cast<int>(float_fields.size()) &&
                   element.element_size == 2U * static_cast<unsigned>(element.field_count);
  for (int field = 0; field < element.field_count; ++field) {
    is_narrow = is_narrow && is_narrow_float(element.fields[field].type);
  }
  element.element_size *= is_narrow ? 2 : 1;
  element.fields = is_narrow ? float_fields.data() : element.fields;
  return element;
}

constexpr void drop_unused_parameters(Builder& target) {
  const Program program = target.program();
  List<bool> used(program.resource_count);
  for (const Instruction& instruction : program) {
    used[instruction.resource] = used[instruction.resource] || has(instruction.op, ir::is::of_resource);
  }
  for (int number = 0; number < program.parameter_count; ++number) {
    target.resources[number] = used[number] ? target.resources[number] : unused_parameter;
  }
}

constexpr void copy_tables(const Program& program, Builder& target) {
  for (int number = program.parameter_count; number < program.resource_count; ++number) {
    const Resource& table = program.resources[number];
    while (table.role == Role::table &&
           target.words.size < table.first_word + table.extents.product() * table.field_count) {
      target.words.push(program.words[target.words.size]);
    }
  }
}

class KernelDeriver : Writer {
 public:
  // `takes_part` has an entry for each parameter.
  constexpr KernelDeriver(Mode mode, const Program& kernel, const bool* takes_part, Builder& arranged)
      : Writer(arranged), mode_(mode), kernel_(kernel), takes_part_(takes_part), renamed_(kernel.size) {}

  constexpr Misuse run(Builder& target) {
    if (kernel_.group.rank != 0) {
      return Misuse::derives_group;
    }
    declare_resources();
    declare_elements();
    for (int number = 0; number < cleared_.size; ++number) {
      write(cleared_[number], no_id);
    }
    const Id first = out.code.size;
    copy_body();
    Builder derived;
    const Misuse obstacle = derive(mode_, out, first, ports_, derived, [&](const Writer& code) {
      for (int number = 0; number < sums_.size; ++number) {
        code.write(sums_[number].element, code.read(sums_[number].cell));
      }
    });
    if (obstacle != Misuse::none) {
      return obstacle;
    }
    // Reverse mode has private arrays of its own, which the pruner adds if they are needed.
    for (int number = 0; number < out.resources.size; ++number) {
      Resource& resource = out.resources[number];
      resource = mode_ == Mode::reverse && resource.role == Role::private_array ? no_array : resource;
    }
    Writer(target).inherit(out, 0);
    const Misuse last = keep_needed(derived, 0, target);
    drop_unused_parameters(target);
    return last;
  }

 private:
  // The variable in which an element's twin is summed.
  struct Sum {
    Id element = no_id;
    Id cell = no_id;
  };

  static constexpr Resource no_array = ir::resource_of<std::int32_t>(Role::private_array, {1, {1}});

  [[nodiscard]] constexpr int twin_of(int parameter) const { return kernel_.parameter_count + parameter; }

  constexpr void declare_resources() {
    for (int number = 0; number < kernel_.parameter_count; ++number) {
      Resource own = kernel_.resources[number];
      own.role = mode_ == Mode::reverse && own.role == Role::in_out ? Role::input : own.role;
      out.add_parameter(own);
    }
    for (int number = 0; number < kernel_.parameter_count; ++number) {
      Resource twin = mode_ == Mode::reverse ? with_wide_floats(kernel_.resources[number]) : kernel_.resources[number];
      if (takes_part_[number] && (twin.role == Role::gather || twin.role == Role::scatter)) {
        ports_.push({no_id, number, twin_of(number), true, twin.role == Role::scatter});
      }
      twin.role = role_of_twin(mode_, twin.role);
      out.add_parameter(takes_part_[number] ? twin : unused_parameter);
    }
    for (int number = kernel_.parameter_count; number < kernel_.resource_count; ++number) {
      out.resources.push(kernel_.resources[number]);
    }
    copy_tables(kernel_, out);
  }

  [[nodiscard]] constexpr bool is_declaration(Id id) const {
    return kernel_.code[id].op == Op::element || kernel_.code[id].op == Op::uniform;
  }

  [[nodiscard]] constexpr Role role_at(Id id) const { return kernel_.resources[kernel_.code[id].resource].role; }

  // They become outer values, beside their twins.
  constexpr void declare_elements() {
    for (Id id = 0; id < kernel_.size; ++id) {
      if (!is_declaration(id)) {
        continue;
      }
      Instruction own = kernel_.code[id];
      own.flags = mode_ == Mode::reverse && own.op == Op::element ? 0 : own.flags;
      renamed_[id] = mode_ == Mode::reverse && role_at(id) == Role::output ? zero(own.type) : out.emit(own);
      if (!takes_part_[own.resource]) {
        continue;
      }
      if (!is_real(own.type)) {
        if (mode_ == Mode::forward && role_at(id) == Role::output) {
          cleared_.push(field_of(Op::element, twin_of(own.resource), own.part));
        }
        continue;
      }
      const Op op = mode_ == Mode::reverse ? Op::element : own.op;
      const Id twin = field_of(op, twin_of(own.resource), own.part);
      if (mode_ == Mode::forward) {
        ports_.push({renamed_[id], 0, twin, role_at(id) != Role::output, is_written(role_at(id))});
      } else {
        declare_reverse_twin(id, twin);
      }
    }
  }

  constexpr void declare_reverse_twin(Id id, Id twin) {
    const Role role = role_at(id);
    const Id given = widened(role == Role::output ? twin : read(twin));
    if (is_written(role)) {
      results_.push({id, 0, variable(given), false, true});
    }
    if (role != Role::output) {
      const Id cell = variable(role == Role::in_out ? zero(type_at(given)) : given);
      ports_.push({renamed_[id], 0, cell, true, false});
      sums_.push({twin, cell});
    }
  }

  // In reverse mode, variables stand in for what the kernel writes.
  constexpr void copy_body() {
    for (Id id = 0; id < kernel_.size && mode_ == Mode::reverse; ++id) {
      renamed_[id] = is_declaration(id) && is_written(role_at(id)) ? variable(renamed_[id]) : renamed_[id];
    }
    for (int number = 0; number < results_.size; ++number) {
      results_[number].id = renamed_[results_[number].id];
      ports_.push(results_[number]);
    }
    for (Id id = 0; id < kernel_.size; ++id) {
      Instruction instruction = kernel_.code[id];
      if (has(instruction.op, ir::is::of_resource) && instruction.resource >= kernel_.parameter_count) {
        instruction.resource += kernel_.parameter_count;
      }
      // Its updates have been made indivisible already.
      instruction.flags &= instruction.op == Op::load ? ~ir::compound : ~0U;
      // The kernel may branch on a derivative of its own, so that one's guards must never be skipped.
      instruction.bits = instruction.op == Op::select ? 0 : instruction.bits;
      renamed_[id] = is_declaration(id) ? renamed_[id] : copy(instruction, renamed_.data);
    }
  }

  Mode mode_;
  const Program& kernel_;
  const bool* takes_part_;
  List<Id> renamed_;
  List<Port> ports_;
  List<Port> results_;
  List<Sum> sums_;
  List<Id> cleared_;  // The fields of an output's twin that are no floats.
};

// It leaves the usual passes to the caller.
constexpr Misuse derive_kernel(Mode mode, const Program& kernel, const bool* takes_part, Builder& target) {
  Builder arranged;
  return KernelDeriver(mode, kernel, takes_part, arranged).run(target);
}

}  // namespace streamdsl::detail::derivative
