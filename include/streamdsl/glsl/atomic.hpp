// Atomic updates as GLSL statements.
#pragma once

#include "streamdsl/glsl/memory.hpp"

namespace streamdsl::detail::glsl {

// A compare-and-swap loop on the float's bits.
STREAMDSL_DETAIL_COLD inline Text emulated_atomic(Module& module, Type type, ir::Atomic kind, Text place, Text result,
                                                  Text value) {
  module.has_loops = true;
  const char* const extreme = kind == ir::Atomic::min ? "min" : "max";
  const Text updated = kind == ir::Atomic::add || !module.helper(extreme, type)
                           ? join({result, " + ", value})
                           : join({"sd_", extreme, "(", result, ", ", value, ")"});
  const char* const word = held_name(bits_type(type));
  return join({"for (", word, " seen = atomicOr(", place, ", ", word,
               "(0)), before = ~seen; seen != before;) { before = seen; ", result, " = ", from_bits_function(type),
               "(seen); seen = atomicCompSwap(", place, ", before, ", to_bits_function(type), "(", updated, ")); }"});
}

// The statement that updates an element and leaves its old value in `result`.
STREAMDSL_DETAIL_COLD inline Text atomic(Module& module, const Memory& memory, Role role,
                                         const ir::Instruction& instruction, Text result, const Text* operands) {
  static constexpr const char* functions[] = {"Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap"};
  const auto kind = static_cast<ir::Atomic>(instruction.flags);
  const Type type = instruction.type;
  const bool on_bits = is_float(type) && memory.holds_floats_as_bits();
  if (is_float(type) && !on_bits) {
    module.extension("GL_EXT_shader_atomic_float");
  } else if (size_of(type) == 8) {
    Module::require(role == Role::scatter ? module.target.buffer_atomics64 : module.target.shared_atomics64,
                    "64-bit atomics");
    module.extension("GL_EXT_shader_atomic_int64");
  }
  const Text place = memory.place(operands[0], instruction.part);
  if (on_bits && kind < ir::Atomic::exchange) {
    return emulated_atomic(module, type, kind, place, result, operands[1]);
  }
  const char* const wrap = on_bits ? to_bits_function(type) : "";
  return join({result, " = ", on_bits ? from_bits_function(type) : "", "(atomic", functions[instruction.flags], "(",
               place, kind == ir::Atomic::compare_exchange ? join({", ", wrap, "(", operands[2], ")"}) : "", ", ", wrap,
               "(", operands[1], ")));"});
}

}  // namespace streamdsl::detail::glsl
