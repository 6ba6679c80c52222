// The arithmetic of ir/arithmetic.hpp, as GLSL expressions.
#pragma once

#include <cstdint>

#include "streamdsl/glsl/conceal.hpp"
#include "streamdsl/glsl/module.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"
#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::glsl {

using ir::Op;

STREAMDSL_DETAIL_COLD inline Text float_to_integer(Type to, Type from, Text a) {
  const std::uint32_t value_bits = 8 * size_of(to) - (is_signed_integer(to) ? 1 : 0);
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - value_bits);
  const std::uint64_t lowest = is_signed_integer(to) ? ~highest : 0;
  const Text above = literal_text(
      from, from == Type::f32 ? std::uint64_t{127 + value_bits} << 23 : std::uint64_t{1023 + value_bits} << 52);
  return join({"isnan(",
               a,
               ") ? ",
               literal_text(to, 0),
               " : ",
               a,
               " >= ",
               above,
               " ? ",
               literal_text(to, highest),
               " : ",
               a,
               " <= ",
               lowest == 0 ? "0.0 * " : "-",
               above,
               " ? ",
               literal_text(to, lowest),
               " : ",
               held_name(to),
               "(",
               a,
               ")"});
}

STREAMDSL_DETAIL_COLD inline Text conversion(Type to, Type from, Text a) {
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
  return is_float(to) ? join({from_bits_function(to), "(", held_name(bits_type(to)), "(", a, "))"})
                      : join({held_name(to), "(", to_bits_function(from), "(", a, "))"});
}

// Whether GLSL's own operator or function will do, although the prelude has a version.
inline bool is_native(const Target& target, const ir::Program& program, const ir::Instruction& instruction) {
  if (instruction.op == Op::fma) {
    return target.fused_fma;
  }
  if (is_float(instruction.type)) {
    return target.exact_division && (instruction.op == Op::divide || instruction.op == Op::sqrt);
  }
  if (instruction.op != Op::divide && instruction.op != Op::remainder) {
    return false;
  }
  const ir::Instruction& divisor = program.code[instruction.operands[1]];
  return divisor.op == Op::constant && divisor.bits + 1 > 1;
}

// `operands` holds the text of each operand, and `list` all of them with commas between.
STREAMDSL_DETAIL_COLD inline Text arithmetic(Module& module, const ir::Program& program,
                                             const ir::Instruction& instruction, const Text* operands, Text list) {
  const Op op = instruction.op;
  const Type type = instruction.type;
  const Type from = program.code[instruction.operands[0]].type;
  Text a = operands[0];
  Text b = operands[1];
  const ir::Spelling& spelling = ir::spellings[static_cast<int>(op)];
  const bool native = is_native(module.target, program, instruction);
  if (op == Op::convert || op == Op::bit_cast) {
    return op == Op::convert ? concealed(module, type, conversion(type, from, a), is_fragile_conversion(type, from))
                             : reinterpretation(type, from, a);
  }
  if (op == Op::select) {
    return join({a, " ? ", b, " : ", operands[2]});
  }
  if (op == Op::mad) {
    return join({instruction.flags == ir::negated_product ? "fma(-" : "fma(", a, ", ", b,
                 instruction.flags == ir::negated_addend ? ", -" : ", ", operands[2], ")"});
  }
  if (op == Op::remainder) {
    // GLSL leaves % undefined for negative operands.
    return join({a, " - ",
                 native || !module.helper("divide", type) ? join({a, " / ", b}) : join({"sd_divide(", list, ")"}),
                 " * ", b});
  }
  if (from == Type::boolean && op == Op::bit_xor) {
    return join({"(", concealed(module, Type::u32, join({"uint(", a, ")"}), true), ") != uint(", b, ")"});
  }
  if (is_comparison(op) && !is_float(from) && program.code[instruction.operands[0]].op != Op::constant &&
      program.code[instruction.operands[1]].op != Op::constant) {
    a = join({"(", concealed(module, from, a, true), ")"});
  }
  if (op == Op::popcount || op == Op::countl_zero) {
    list = concealed(module, type, a, true);
  }
  if (from == Type::boolean) {
    return op == Op::bit_not ? join({"!", a}) : join({a, op == Op::bit_and ? " && " : " || ", b});
  }
  if (op == Op::abs && !is_float(type) && !is_signed_integer(type)) {
    return a;
  }
  if (op == Op::fma && !native) {
    module.helper("upper_half", type);
  }
  const bool helped = !native && module.helper(spelling.name, type);
  if (helped || *spelling.symbol == '\0') {
    return join({helped ? "sd_" : "", spelling.name, "(", list, ")"});
  }
  return is_empty(b) ? join({spelling.symbol, a}) : join({a, " ", spelling.symbol, " ", b});
}

}  // namespace streamdsl::detail::glsl
