// Writes a kernel whose operands disagree about the order of the axes. See "turned" in shaders/kernel.glsl.
#pragma once

#include "streamdsl/runtime/glsl/embedded/kernel.hpp"
#include "streamdsl/runtime/glsl/operands.hpp"

namespace streamdsl::detail::glsl {

STREAMDSL_DETAIL_COLD inline void write_turned(Module& module, const ir::Program& program, int rank,
                                               const Mapping& mapping) {
  Text puts = "";
  Text takes = "";
  for (const ir::Instruction& element : program) {
    if (element.op == Op::element && mapping.stages(element.resource)) {
      const Text name = element_name(program, element);
      module.write({"shared ", module.held(element.type), " tile_", name, "[", mapping.instances(), "];\n"});
      extend(puts, {"  tile_", name, "[cell] = operands.", name, ";\n"});
      extend(takes, {"  operands.", name, " = tile_", name, "[cell];\n"});
    }
  }
  Text box = "";
  for (int axis = 0; axis < max_rank; ++axis) {
    extend(box, ", ", {axis < rank ? module.argument(Quantity::box, Type::u32, -1, axis) : "1"});
  }
  module.parameters({}, {"side_bits", "own_order", "other_order"});
  module.constant("ITEMS", mapping.items);
  module.constant("ITEM_BITS", floor_log2(mapping.items));
  module.flag("HARMLESS", mapping.harmless);
  module.write({"#define BOX uvec4(", box, ")\n\nvoid put_turned(uint cell, Operands operands) {\n", puts,
                "}\n\nvoid take_turned(uint cell, inout Operands operands) {\n", takes, "}\n\n"});
  module.include(embedded::kernel, "turned");
}

}  // namespace streamdsl::detail::glsl
