// Where instances may store to the same element, one wins, and only that one has a derivative. So a tape settles who it
// is beforehand: a first kernel finds the last instance for each element, and then only that one stores.
#pragma once

#include "streamdsl/autodiff/moves.hpp"
#include "streamdsl/autodiff/tape/calls.hpp"

namespace streamdsl::detail::derivative {

// Both kernels have the original's parameters, and then the winners of each Scatter that is contested, field by
// field.
class SettledKernel {
 public:
  STREAMDSL_DETAIL_COLD static const SettledKernel& of(const KernelInfo& kernel) {
    return Shelf<SettledKernel>::find(ir::mix(kernel.program->hash, static_cast<std::uint64_t>(kernel.rank)),
                                      [&](SettledKernel& made) { made.make(*kernel.program, kernel.rank); });
  }

  [[nodiscard]] bool is_needed() const { return !contested_.empty(); }

  STREAMDSL_DETAIL_COLD void launch(Backend& backend, const Launch& original) const {
    const int count = original.kernel->program->parameter_count;
    std::vector<Region> arguments(original.arguments, original.arguments + count);
    std::vector<Window> winners;
    for (const int scatter : contested_) {
      const std::int64_t size = settled_.program.resources[arguments.size()].element_size;
      winners.push_back(zeros(backend, size, original.arguments[scatter].extents));
      arguments.push_back(winners.back().region);
    }
    std::vector<Region> read = arguments;
    for (std::size_t number = 0; number < read.size(); ++number) {
      const bool is_unused = claims_.program.resources[number].role == Role::uniform && read[number].element_size != 0;
      read[number] = is_unused ? Region{host_address(&count), 0, {}, {}} : read[number];
    }
    backend.launch({&claims_.info, original.begin, original.extents, read.data()});
    std::vector<int> origins(original.site->origins, original.site->origins + count);
    origins.resize(arguments.size());
    CallSite site = *original.site;
    site.origins = origins.data();
    backend.launch({&settled_.info, original.begin, original.extents, arguments.data(), &site});
  }

 private:
  STREAMDSL_DETAIL_COLD void make(const Program& kernel, int rank) {
    const List<bool> is_stored(kernel.resource_count);
    std::vector<Resource> resources(kernel.resources, kernel.resources + kernel.resource_count);
    for (const Instruction& store : kernel) {
      is_stored[store.resource] = is_stored[store.resource] || (ir::may_race(kernel, store) && is_real(store.type));
    }
    ir::find_owners(kernel, rank, is_stored.data, resources.data());
    for (int number = 0; number < kernel.parameter_count && kernel.group.rank == 0; ++number) {
      if (is_stored[number] && !resources[static_cast<std::size_t>(number)].owned) {
        contested_.push_back(number);
      }
    }
    if (!is_needed()) {
      return;
    }
    Builder claims;
    write(kernel, rank, true, claims);
    Writer(claims_.builder).inherit(claims, 0);
    // If the places cannot be found again, the derivative is refused too.
    if (keep_needed(claims, 0, claims_.builder) != Misuse::none) {
      contested_.clear();
      return;
    }
    drop_unused_parameters(claims_.builder);
    write(kernel, rank, false, settled_.builder);
    claims_.finish(rank);
    settled_.finish(rank);
  }

  STREAMDSL_DETAIL_COLD void declare_resources(const Program& kernel, bool claims, const Writer& out) const {
    for (int number = 0; number < kernel.parameter_count; ++number) {
      Resource parameter = kernel.resources[number];
      parameter.role = claims && parameter.role == Role::in_out ? Role::input : parameter.role;
      out.out.add_parameter(parameter);
    }
    for (const int scatter : contested_) {
      const Resource words = words_of({0, 4 * std::int64_t{kernel.resources[scatter].field_count}, {}, {}});
      declare(out, words, claims ? Role::scatter : Role::gather, kernel.resources[scatter].extents.rank);
    }
    for (int number = kernel.parameter_count; number < kernel.resource_count; ++number) {
      out.out.resources.push(kernel.resources[number]);
    }
    copy_tables(kernel, out.out);
  }

  // It is not 0.
  STREAMDSL_DETAIL_COLD static Id number_of_instance(const Writer& out, int rank) {
    Id number = out.zero(Type::i32);
    for (int axis = 0; axis < rank; ++axis) {
      const Id before = out.formula(Op::multiply, number, out.on_axis(Op::domain_extent, axis));
      number = out.plus(before, out.on_axis(Op::index, axis));
    }
    return out.as(Type::u32, out.offset(number, 1));
  }

  STREAMDSL_DETAIL_COLD void write(const Program& kernel, int rank, bool claims, Builder& target) const {
    const Writer out(target);
    declare_resources(kernel, claims, out);
    const Id own = number_of_instance(out, rank);
    const List<Id> renamed(kernel.size);
    for (Id id = 0; id < kernel.size; ++id) {
      Instruction instruction = kernel.code[id];
      const auto place = std::find(contested_.begin(), contested_.end(), instruction.resource);
      instruction.resource += instruction.resource >= kernel.parameter_count ? static_cast<int>(contested_.size()) : 0;
      instruction.flags &= instruction.op == Op::load ? ~ir::compound : ~0U;
      instruction.flags |= instruction.op == Op::locate ? ir::unchecked : 0;
      if (instruction.op != Op::store || place == contested_.end()) {
        renamed[id] = claims ? copy_without_effect(out, instruction, renamed) : out.copy(instruction, renamed.data);
        continue;
      }
      Instruction location = target.code[renamed[instruction.operands[0]]];
      location.resource = kernel.parameter_count + static_cast<int>(place - contested_.begin());
      if (const Id winner = target.emit(location); claims) {
        out.access(Op::atomic, winner, instruction.part, own, ir::Atomic::max);
      } else {
        out.when(out.formula(Op::equal, out.load(winner, instruction.part), own),
                 [&] { out.copy(instruction, renamed.data); });
      }
    }
  }

  STREAMDSL_DETAIL_COLD static Id copy_without_effect(const Writer& out, Instruction instruction,
                                                      const List<Id>& renamed) {
    const Role role = out.out.resources[instruction.resource].role;
    if (instruction.op == Op::note || (has(instruction.op, ir::is::accesses) && role == Role::scatter)) {
      return out.out.emit({.op = Op::constant, .type = instruction.type, .flags = lost});
    }
    if (instruction.op != Op::element || instruction.flags == 0) {
      return out.copy(instruction, renamed.data);
    }
    instruction.flags = 0;
    return out.variable(role == Role::output ? out.zero(instruction.type) : out.out.emit(instruction));
  }

  std::vector<int> contested_;
  MadeKernel claims_;
  MadeKernel settled_;
};

}  // namespace streamdsl::detail::derivative
