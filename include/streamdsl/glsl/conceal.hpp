// Hides values from optimisers that change results when they know where a value came from.
//
// NVIDIA 580 goes wrong with values that it knows to be narrower than their type: bools, small integers, and the low
// word of a 64-bit one. It saturates the low word of a float that became 64 bits, and finds a value unequal to itself.
// When it multiplies a widened int32 by 2^31, or shifts it by 31, it takes that factor for -2^31.
//
// Lavapipe gives 0 for a division by a known 0 or of one, and Mesa 22 gives 0 for NaN times a known 0. Mesa 22
// misorders a widened int32 and a constant. Mesa 26 drops the rounding in double(float(int64)), and garbles mul_hi of
// two int16s.
#pragma once

#include <cstdint>

#include "streamdsl/glsl/module.hpp"
#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::glsl {

// Sets no bits, but only the host knows that a dispatch has one row of groups. Two exclusive ors would cancel.
STREAMDSL_DETAIL_COLD inline Text concealed(Module& module, Type type, Text value, bool fragile = false) {
  if (!(module.target.misfolds || (fragile && module.target.misfolds_fragile)) || type == Type::boolean) {
    return value;
  }
  const Text zero = "(gl_NumWorkGroups.y - 1u)";
  if (fragile && !is_float(type) && size_of(type) == 8) {
    return join({"(", value, ") >> ", zero});  // An or would still show that only the low word is used.
  }
  if (!is_float(type)) {
    return join({"(", value, ") | ", held_name(type), zero});
  }
  return join({from_bits_function(type), "(", to_bits_function(type), "(", value, ") | ", held_name(bits_type(type)),
               zero, ")"});
}

constexpr bool is_fragile_conversion(Type to, Type from) {
  const bool narrows_word = !is_float(from) && size_of(from) == 8 && size_of(to) < 8;
  const bool widens_int = from == Type::i32 && !is_float(to) && size_of(to) == 8;
  return size_of(from) < 4 || widens_int || narrows_word || (is_float(from) && !is_float(to) && size_of(to) == 8);
}

constexpr bool is_float_arithmetic(const ir::Instruction& instruction) {
  return is_float(instruction.type) && instruction.op <= ir::Op::fma && instruction.op != ir::Op::negate;
}

// Unrolling and inlining can show nearly any value to be zero, unless it is itself made from concealed ones.
constexpr bool needs_concealing(const ir::Instruction& user, const ir::Instruction& operand) {
  if (!is_float_arithmetic(user) || is_float_arithmetic(operand) || operand.op == ir::Op::convert) {
    return false;
  }
  const std::uint64_t without_sign = operand.bits << (operand.type == Type::f32 ? 33 : 1);
  return operand.op != ir::Op::constant || without_sign == 0;
}

}  // namespace streamdsl::detail::glsl
