// Splices a user's element type, operator and fused input into an algorithm's shader.
#pragma once

#include "streamdsl/backend/launch.hpp"
#include "streamdsl/runtime/glsl/operands.hpp"

namespace streamdsl::detail::glsl {

// The bytes that an element takes in shared memory, at most.
inline std::int64_t held_bytes(const ir::Resource& element) {
  std::int64_t bytes = 0;
  std::int64_t alignment = 4;
  for (int field = 0; field < element.field_count; ++field) {
    const std::int64_t size = size_of(bits_type(element.fields[field].type));
    bytes = round_up(bytes, size) + size;
    alignment = most(alignment, size);
  }
  return round_up(bytes, alignment);
}

// The largest power of two up to `wanted` that makes a group, when each thread takes this much shared memory.
STREAMDSL_DETAIL_COLD inline std::int64_t fitting_threads(const Target& target, std::int64_t wanted,
                                                          std::int64_t bytes) {
  if (bytes > target.shared_bytes) {
    fail(ErrorCode::unsupported,
         {"this algorithm needs ", bytes, " shared bytes for such elements, but the device allows ",
          target.shared_bytes, "; use smaller elements, or another device"});
  }
  return floor_power_of_two(least(least(wanted, target.group_size), target.shared_bytes / bytes));
}

// Writes the struct Element, and load_element and store_element for dense buffers of it.
STREAMDSL_DETAIL_COLD inline void write_element(Module& module, const ir::Resource& element) {
  declare_reference(module, element, "StoredElement", "");
  Text members = "";
  Text zeros = "";
  Text loaded = "";
  Text stores = "";
  for (int field = 0; field < element.field_count; ++field) {
    const Type type = element.fields[field].type;
    extend(members, {"  ", module.held(type), " f", field, ";\n"});
    extend(zeros, ", ", {literal_text(type, 0)});
    extend(loaded, ", ", {load_field(module, element, "at", field)});
    extend(stores, {"  ", store_field(module, element, "at", field, join({"element.f", field})), "\n"});
  }
  const Text at =
      join({"  StoredElement at = StoredElement(base + uint64_t(number) * ", element.element_size, "ul);\n"});
  module.write({"struct Element {\n", members, "};\n#define NO_ELEMENT Element(", zeros,
                ")\n\nElement load_element(uint64_t base, uint number) {\n", at, "  return Element(", loaded,
                ");\n}\n\nvoid store_element(uint64_t base, uint number, Element element) {\n", at, stores, "}\n\n"});
}

// Writes an operator or predicate, and returns its call on `left` and `right`. A field's number follows `result`.
STREAMDSL_DETAIL_COLD inline Text write_operation(Module& module, const ir::Program& function, Text result) {
  FunctionWriter::write(module, function, "operation");
  Text passed = "";
  for (const ir::Instruction& instruction : function) {
    if (instruction.op == Op::element) {
      const Text names[] = {result, "left.f", "right.f"};
      extend(passed, ", ", {names[instruction.resource], instruction.part});
    }
  }
  return join({"operation(", passed, ");"});
}

// Writes combine(left, right).
STREAMDSL_DETAIL_COLD inline void write_operator(Module& module, const ir::Program& function) {
  const Text call = write_operation(module, function, "result.f");
  module.write({"Element combine(Element left, Element right) {\n  Element result = left;\n  ", call,
                "\n  return result;\n}\n\n"});
}

// Writes FIRST, the initial value.
STREAMDSL_DETAIL_COLD inline void write_initial_value(Module& module, const ir::Resource& element) {
  Text fields = "";
  for (int field = 0; field < element.field_count; ++field) {
    extend(fields, ", ", {module.argument(Quantity::capture, element.fields[field].type, 0, field)});
  }
  module.write({"#define FIRST Element(", fields, ")\n\n"});
}

// Writes source(number), and source_at(position) if there is a kernel. With none, it reads the dense buffer at
// the parameter `elements`.
STREAMDSL_DETAIL_COLD inline void write_source(Module& module, const KernelInfo* kernel) {
  module.argument(Quantity::count, Type::u32);
  if (kernel == nullptr) {
    module.parameters({"elements"});
    module.write({"Element source(uint number) { return load_element(args.elements, number); }\n\n"});
    return;
  }
  write_operands(module, *kernel->program, kernel->rank, 0);
  Text fields = "";
  for (const ir::Instruction& element : *kernel->program) {
    if (element.op == Op::element && element.resource == 0) {
      extend(fields, ", ", {"operands.", element_name(*kernel->program, element)});
    }
  }
  module.write({"Element finish_source(uvec4 at, Operands operands) {\n  run(at, operands);\n  return Element(", fields,
                ");\n}\n\nElement source_at(uvec4 at) { return finish_source(at, load(at)); }\n"
                "Element source(uint number) { return source_at(position_of(number)); }\n\n"});
}

}  // namespace streamdsl::detail::glsl
