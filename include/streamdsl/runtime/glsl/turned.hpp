// Writes a kernel whose operands disagree about the order of the axes. See "turned" in shaders/kernel.glsl.
#pragma once

#include "streamdsl/runtime/glsl/embedded/kernel.hpp"
#include "streamdsl/runtime/glsl/operands.hpp"

namespace streamdsl::detail::glsl {

// What a shader is compiled for, besides its mapping.
struct Turning {
  Axes walk;       // The order in which tiles follow each other.
  int own_axis;    // Along which a thread's items lie, when it runs them.
  int other_axis;  // Likewise, when it loads the inputs that pass through shared memory.
};

// Other kernels are bound by something else, or their elements are long enough to be runs themselves.
STREAMDSL_DETAIL_COLD inline bool is_worth_turning(const ir::Program& program, const ir::Profile& profile,
                                                   const Tuning& tuning) {
  std::int64_t bytes = 0;
  for (int number = 0; number < program.parameter_count; ++number) {
    bytes += use_of(program, number).bytes;
  }
  return !profile.gathers && profile.cost <= tuning.stencil_cost && bytes <= tuning.light_bytes;
}

// With room to pad the rows, which spreads a column over the banks.
inline int tile_cells(const Mapping& mapping) {
  return mapping.instances() + mapping.instances() / 16;
}

// `turned` has a bit for each input that is read in another order than the kernel runs in.
STREAMDSL_DETAIL_COLD inline Mapping turned_mapping(const ir::Program& program, const ir::Profile& profile,
                                                    std::uint64_t turned, const Target& target) {
  const Tuning& tuning = target.tuning;
  Mapping mapping{.kind = Mapping::Kind::turned, .harmless = !profile.scatters, .staged = turned};
  std::int64_t held = 0;
  std::int64_t shared = 0;
  for (const ir::Instruction& instruction : program) {
    if (instruction.op == ir::Op::element) {
      held += most(size_of(instruction.type), 4);
      shared += mapping.stages(instruction.resource) ? most(size_of(instruction.type), 4) : 0;
    }
  }
  const std::int64_t room = target.shared_bytes / most(shared, 1) * 16 / 17;
  mapping.threads = static_cast<int>(floor_power_of_two(least(least(tuning.turned_threads, target.group_size), room)));
  const std::int64_t items = least(tuning.turned_bytes / most(held, 8), tuning.turned_cost / most(profile.cost, 1));
  mapping.items = static_cast<int>(floor_power_of_two(most(least(items, room / mapping.threads), 1)));
  return mapping;
}

STREAMDSL_DETAIL_COLD inline void write_handover(Module& module, const ir::Program& program, const Mapping& mapping) {
  Text puts = "";
  Text takes = "";
  for (const ir::Instruction& element : program) {
    if (element.op == Op::element && mapping.stages(element.resource)) {
      const Text name = element_name(program, element);
      module.write({"shared ", module.held(element.type), " tile_", name, "[", tile_cells(mapping), "];\n"});
      extend(puts, {"  tile_", name, "[cell] = operands.", name, ";\n"});
      extend(takes, {"  operands.", name, " = tile_", name, "[cell];\n"});
    }
  }
  module.write({"\nvoid put_turned(uint cell, Operands operands) {\n", puts,
                "}\n\nvoid take_turned(uint cell, inout Operands operands) {\n", takes, "}\n\n"});
}

STREAMDSL_DETAIL_COLD inline Shader write_turned(const ir::Program& program, const Mapping& mapping,
                                                 const Turning& turning, const Target& target, bool wide) {
  Module module(target, wide);
  write_operands(module, program, turning.walk.rank, all_bound, turning.walk);
  write_handover(module, program, mapping);
  Text box = "";
  for (int axis = 0; axis < max_rank; ++axis) {
    extend(box, ", ", {axis < turning.walk.rank ? module.argument(Quantity::box, Type::u32, -1, axis) : "1"});
  }
  module.write({"#define BOX uvec4(", box, ")\n"});
  module.parameters({}, {"side_bits", "own_order", "other_order", "pitches01", "pitches23"});
  module.constant("THREADS", mapping.threads);
  module.constant("ITEMS", mapping.items);
  module.constant("ITEM_BITS", floor_log2(mapping.items));
  module.constant("RANK", turning.walk.rank);
  module.constant("OWN_AXIS", turning.own_axis);
  module.constant("OTHER_AXIS", turning.other_axis);
  module.flag("HARMLESS", mapping.harmless);
  module.include(embedded::kernel, "turned");
  Shader shader = module.finish(mapping.threads);
  shader.interface.mapping = mapping;
  return shader;
}

}  // namespace streamdsl::detail::glsl
