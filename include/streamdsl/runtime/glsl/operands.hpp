// Writes the functions that find, load, run and store one instance. Kernels and algorithms' sources share them.
#pragma once

#include "streamdsl/runtime/glsl/function.hpp"

namespace streamdsl::detail::glsl {

inline constexpr Axes row_major{max_rank, {0, 1, 2, 3}};

// `walk` has the axes from slowest to fastest.
STREAMDSL_DETAIL_COLD inline void write_position_of(Module& module, int rank, const Axes& walk = row_major) {
  Text body = "";
  for (int place = rank - 1; place > 0; --place) {
    const auto axis = static_cast<int>(walk[place]);
    module.helper("split");
    extend(body, {"  found[", axis, "] = sd_split(number"});
    for (const Quantity quantity : {Quantity::units, Quantity::magic, Quantity::shift}) {
      extend(body, {", ", module.argument(quantity, Type::u32, -1, axis)});
    }
    extend(body, {");\n"});
  }
  module.write({"uvec4 position_of(uint number) {\n  uvec4 found = uvec4(0u);\n", body, "  found[", walk[0],
                "] = number;\n  return found;\n}\n\n"});
}

// Adds the statements that load and store one field of the element at `at`.
STREAMDSL_DETAIL_COLD inline void add_moves(Module& module, const ir::Program& program, const ir::Instruction& element,
                                            int rank, Text& loads, Text& stores) {
  const Text indices[] = {"at.x", "at.y", "at.z", "at.w"};
  const Text member = join({"operands.", element_name(program, element)});
  const Memory memory(module, program, element.resource);
  const Text reference = memory.reference(indices, rank);
  if (program.resources[element.resource].role != Role::output) {
    extend(loads, {"  ", member, " = ", memory.load(reference, element.part), ";\n"});
  }
  if (element.flags != 0) {
    extend(stores, {"  ", memory.store(reference, element.part, member), "\n"});
  }
}

inline constexpr int all_bound = -1;

// The parameter that is `unbound`, such as a source's output, stays in Operands. It is neither loaded nor stored.
STREAMDSL_DETAIL_COLD inline void write_operands(Module& module, const ir::Program& program, int rank, int unbound,
                                                 const Axes& walk = row_major) {
  module.write({"ivec4 position;  // From the corner of the box that this dispatch covers.\n\n"});
  FunctionWriter::write(module, program, "kernel");
  Text members = "";
  Text zeros = "";
  Text passed = "";
  Text loads = "";
  Text stores = "";
  for (const ir::Instruction& element : program) {
    if (element.op != Op::element) {
      continue;
    }
    const Text name = element_name(program, element);
    extend(members, {"  ", module.held(element.type), " ", name, ";\n"});
    extend(zeros, ", ", {literal_text(element.type, 0)});
    extend(passed, ", ", {"operands.", name});
    if (element.resource != unbound) {
      add_moves(module, program, element, rank, loads, stores);
    }
  }
  module.write(
      {"struct Operands {\n", is_empty(members) ? "  bool none;\n" : members, "};\n#define NO_OPERANDS Operands(",
       is_empty(zeros) ? "false" : zeros, ")\n\nOperands load(uvec4 at) {\n  Operands operands = NO_OPERANDS;\n", loads,
       "  return operands;\n}\n\nvoid run(uvec4 at, inout Operands operands) {\n  position = ivec4(at);\n  kernel(",
       passed, ");\n}\n\nvoid store(uvec4 at, Operands operands) {\n", stores, "}\n\n"});
  write_position_of(module, rank, walk);
}

}  // namespace streamdsl::detail::glsl
