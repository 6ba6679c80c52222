// The arithmetic of ir/arithmetic.hpp, as GLSL expressions.
#pragma once

#include "streamdsl/runtime/glsl/conceal.hpp"
#include "streamdsl/runtime/glsl/edges.hpp"
#include "streamdsl/runtime/glsl/embedded/halves.hpp"
#include "streamdsl/runtime/glsl/floats.hpp"
#include "streamdsl/runtime/glsl/module.hpp"

namespace streamdsl::detail::glsl {

using ir::Op;

// The table's GLSL for an operation, with its operands filled in.
STREAMDSL_DETAIL_COLD inline Text spelled(Op op, const Text* operands) {
  Text text = "";
  for (const char* at = row_of(op).glsl; *at != '\0'; ++at) {
    const char letter[] = {*at, '\0'};
    text = join({text, *at == '$' ? operands[*++at - '0'] : letter});
  }
  return text;
}

// Likewise, unless a helper takes its place for this type.
STREAMDSL_DETAIL_COLD inline Text spelled(Module& module, Op op, Type type, const Text* operands) {
  if (!(is_float(type) && write_refined(module, op, type)) && !module.helper(row_of(op).name, type)) {
    return spelled(op, operands);
  }
  Text list = "";
  for (int slot = 0; slot < row_of(op).count; ++slot) {
    extend(list, ", ", {operands[slot]});
  }
  return join({"sd_", row_of(op).name, "(", list, ")"});
}

STREAMDSL_DETAIL_COLD inline Text float_to_integer(Type to, Type from, Text a) {
  const std::uint32_t value_bits = 8 * size_of(to) - (is_signed_integer(to) ? 1 : 0);
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - value_bits);
  const std::uint64_t lowest = is_signed_integer(to) ? ~highest : 0;
  const Text above = literal_text(
      from, from == Type::f32 ? std::uint64_t{127 + value_bits} << 23 : std::uint64_t{1023 + value_bits} << 52);
  const Text if_nan = join({"isnan(", a, ") ? ", literal_text(to, 0)});
  const Text if_high = join({a, " >= ", above, " ? ", literal_text(to, highest)});
  const Text if_low = join({a, " <= ", lowest == 0 ? "0.0 * " : "-", above, " ? ", literal_text(to, lowest)});
  return join({if_nan, " : ", if_high, " : ", if_low, " : ", held_name(to), "(", a, ")"});
}

// Calls sd_from_f16, sd_to_bf16 or the like.
STREAMDSL_DETAIL_COLD inline Text half_conversion(Module& module, const char* direction, Type type, Text a) {
  if (type == Type::f16) {
    const bool is_trusted = module.target.preserve_specials32 && passes_trial(module.target, type);
    module.include(embedded::halves, is_trusted ? "f16_by_driver" : "f16_by_hand");
  }
  module.include(embedded::halves, row_of(type).name);
  return join({"sd_", direction, "_", row_of(type).name, "(", a, ")"});
}

STREAMDSL_DETAIL_COLD inline Text conversion(Module& module, Type to, Type from, Text a) {
  if (is_narrow_float(from)) {
    return to == from ? a : conversion(module, to, Type::f32, half_conversion(module, "from", from, a));
  }
  if (is_narrow_float(to)) {
    return half_conversion(module, "to", to, concealed(module, Type::f32, conversion(module, Type::f32, from, a)));
  }
  if (to == Type::boolean) {
    return join({a, " != ", literal_text(from, 0)});
  }
  if (is_float(from) && !is_float(to)) {
    return float_to_integer(to, from, a);
  }
  if (size_of(to) < 4) {
    return bits_at(to, a, 0);
  }
  return join({held_name(to), "(", a, ")"});
}

STREAMDSL_DETAIL_COLD inline Text reinterpretation(Type to, Type from, Text a) {
  if (size_of(to) < 4) {
    return a;
  }
  return is_float(to) ? join({from_bits_function(to), "(", held_name(bits_type(to)), "(", a, "))"})
                      : join({held_name(to), "(", to_bits_function(from), "(", a, "))"});
}

// Whether GLSL's own integer division will do, although the prelude has a version.
inline bool is_native(const ir::Program& program, const ir::Instruction& instruction) {
  if (is_float(instruction.type) || (instruction.op != Op::divide && instruction.op != Op::remainder)) {
    return false;
  }
  const ir::Instruction& divisor = program.code[instruction.operands[1]];
  return divisor.op == Op::constant && divisor.bits + 1 > 1;
}

// Spelled as the table says, but for bools and what drivers get wrong. `operands` holds the text of each operand.
STREAMDSL_DETAIL_COLD inline Text formula(Module& module, const ir::Program& program,
                                          const ir::Instruction& instruction, Text* operands, bool is_maths) {
  const Op op = instruction.op;
  const Type type = program.code[instruction.operands[0]].type;
  const Text a = operands[0];
  const Text b = operands[1];
  if (folds_by_extent(program, instruction)) {
    return folded_index(module, program, instruction, operands);
  }
  const auto hidden_bool = [&] { return concealed(module, Type::u32, join({"uint(", a, ")"}), true); };
  if (type == Type::boolean && op == Op::bit_xor) {
    return join({"(", hidden_bool(), ") != uint(", b, ")"});
  }
  if (type == Type::boolean && op == Op::bit_or && !is_maths && tests_floats(program, instruction)) {
    return join({"(", hidden_bool(), ") != 0u || ", b});
  }
  if (type == Type::boolean && (op == Op::bit_not || op == Op::bit_and || op == Op::bit_or)) {
    return op == Op::bit_not ? join({"!", a}) : join({a, op == Op::bit_and ? " && " : " || ", b});
  }
  if (op == Op::abs && !is_float(type) && !is_signed_integer(type)) {
    return a;
  }
  if (op == Op::abs && !is_float(type) && conceals(module.target, true)) {
    return join({"max(", a, ", ", concealed(module, type, join({"-", a}), true), ")"});
  }
  const auto is_computed = [&](int slot) { return program.code[instruction.operands[slot]].op != Op::constant; };
  if (has(op, ir::is::compares) && !is_float(type) &&
      ((is_computed(0) && is_computed(1)) || (type == Type::i64 && !is_maths))) {
    operands[0] = join({"(", concealed(module, type, a, true), ")"});
  } else if (op == Op::popcount || op == Op::countl_zero) {
    operands[0] = concealed(module, type, a, true);
  }
  return is_native(program, instruction) ? spelled(op, operands) : spelled(module, op, type, operands);
}

}  // namespace streamdsl::detail::glsl
