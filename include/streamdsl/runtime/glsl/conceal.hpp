// Hides values from optimisers that change results when they know where a value came from.
//
// NVIDIA 580 goes wrong with values that it knows to be narrower than their type: bools, small integers, and the low
// word of a 64-bit one. It saturates the low word of a float that became 64 bits, and finds a value unequal to itself.
// When it multiplies a widened int32 by 2^31, or shifts it by 31, it takes that factor for -2^31. It takes abs of
// the lowest integer for a positive number, so it is shown no abs, and no negation from which it could make one.
// In rare settings it also garbles a product with `x & 1`, a chain of integer mins and maxes after a subtraction, and
// the order of a uniform int64 and a constant. It takes `a || b` for `a && b` where a shader has both on the same
// floats, and stores 0 for a constant -0.
//
// Lavapipe gives 0 for a division by a known 0 or of one, and Mesa 22 gives 0 for NaN times a known 0. Mesa 22
// misorders a widened int32 and a constant. Mesa 26 drops the rounding in double(float(int64)), and garbles mul_hi of
// two int16s.
#pragma once

#include "streamdsl/ir/program.hpp"
#include "streamdsl/runtime/glsl/module.hpp"

namespace streamdsl::detail::glsl {

constexpr bool conceals(const Target& target, bool fragile) {
  return target.misfolds || (fragile && target.misfolds_fragile);
}

// Only the host knows that a dispatch has one row and one layer of groups.
inline constexpr Text unknown_zero = "(gl_NumWorkGroups.y - 1u)";

// Where `(x | zero) == 0` holds, NVIDIA's compiler learns the zero. No test of `(x | zero) & ones` gives both away.
inline constexpr Text unknown_ones = "(0u - gl_NumWorkGroups.z)";

// After a loop with one exit, Mesa 22's lavapipe gives an instance that left early the values of its neighbours' last
// trip. This second exit is never taken, but makes the driver keep each instance's own.
inline constexpr Text idle_exit = "if (gl_NumWorkGroups.y != 1u) break;";

// Sets no bits. Two exclusive ors would cancel.
STREAMDSL_DETAIL_COLD inline Text concealed_float(Type type, Text value) {
  return join({from_bits_function(type), "(", to_bits_function(type), "(", value, ") | ", held_name(bits_type(type)),
               unknown_zero, ")"});
}

STREAMDSL_DETAIL_COLD inline Text concealed(Module& module, Type type, Text value, bool fragile = false) {
  if (!conceals(module.target, fragile) || type == Type::boolean) {
    return value;
  }
  if (fragile && !is_float(type) && size_of(type) == 8) {
    return join({"(", value, ") >> ", unknown_zero});  // An or would still show that only the low word is used.
  }
  if (is_float(type)) {
    return concealed_float(type, value);
  }
  const Text hidden = join({"(", value, ") | ", held_name(type), unknown_zero});
  return fragile ? join({"(", hidden, ") & ", held_name(type), unknown_ones}) : hidden;
}

// A driver that cannot be asked to keep NaN turns `a > b ? b : a` into its own min, which drops one.
constexpr bool may_lose_nan(const Target& target, Type type) {
  return type == Type::f32 ? !target.preserve_specials32 : type == Type::f64 && !target.preserve_specials64;
}

STREAMDSL_DETAIL_COLD inline bool is_fragile_conversion(Type to, Type from) {
  const bool narrows_word = !is_float(from) && size_of(from) == 8 && size_of(to) < 8;
  const bool widens_int = from == Type::i32 && !is_float(to) && size_of(to) == 8;
  return size_of(from) < 4 || widens_int || narrows_word || (is_float(from) && !is_float(to) && size_of(to) == 8);
}

// Whether an operand of this operation on two bools is itself a test of a float.
constexpr bool tests_floats(const ir::Program& program, const ir::Instruction& instruction) {
  const auto tests_float = [&](int slot) {
    const ir::Instruction& test = program.code[instruction.operands[slot]];
    return (has(test.op, ir::is::compares) || test.op == ir::Op::convert) &&
           is_float(program.code[test.operands[0]].type);
  };
  return tests_float(0) || tests_float(1);
}

constexpr bool is_negative_zero(const ir::Instruction& operand) {
  return operand.op == ir::Op::constant && is_float(operand.type) &&
         operand.bits == std::uint64_t{1} << (8 * size_of(operand.type) - 1);
}

// The result of an integer formula, given its value.
STREAMDSL_DETAIL_COLD inline Text concealed_result(Module& module, const ir::Program& program,
                                                   const ir::Instruction& instruction, Text value) {
  if (!conceals(module.target, true) || is_float(instruction.type) || instruction.type == Type::boolean) {
    return value;
  }
  const std::uint32_t width = 8 * size_of(instruction.type);
  const auto is = [&](int slot, std::int64_t number, std::uint32_t bits) {
    const ir::Instruction& operand = program.code[instruction.operands[slot]];
    return operand.op == ir::Op::constant && (operand.bits ^ to_bits(number)) << (64 - bits) == 0;
  };
  const ir::Op op = instruction.op;
  // An or would merge with the and.
  if (((op == ir::Op::min || op == ir::Op::max) && width < 64) ||
      (op == ir::Op::bit_and && (is(0, 1, 32) || is(1, 1, 32)))) {
    return join({"(", value, ") >> ", unknown_zero});
  }
  // The ways to spell -x, and the mask of the sign in (x ^ mask) - mask. Optimisers see through casts to unsigned.
  const bool may_spell_abs =
      op == ir::Op::negate || op == ir::Op::bit_not || (op == ir::Op::subtract && is(0, 0, width)) ||
      ((op == ir::Op::multiply || op == ir::Op::divide) && (is(0, -1, width) || is(1, -1, width))) ||
      (op == ir::Op::shift_right && is_signed_integer(instruction.type) && is(1, width - 1, width));
  return may_spell_abs ? concealed(module, instruction.type, value, true) : value;
}

constexpr bool is_float_arithmetic(const ir::Instruction& instruction) {
  return is_float(instruction.type) && has(instruction.op, ir::is::misfolded);
}

// Unrolling and inlining can show nearly any value to be zero, unless it is itself made from concealed ones.
constexpr bool needs_concealing(const ir::Instruction& user, const ir::Instruction& operand) {
  if (!is_float_arithmetic(user) || is_float_arithmetic(operand) || operand.op == ir::Op::convert) {
    return false;
  }
  const std::uint64_t without_sign = operand.bits << (operand.type == Type::f32 ? 33 : 1);
  return operand.op != ir::Op::constant || without_sign == 0;
}

STREAMDSL_DETAIL_COLD inline Text concealed_operand(Module& module, const ir::Program& program,
                                                    const ir::Instruction& user, int slot, Text value) {
  const ir::Instruction& operand = program.code[user.operands[slot]];
  if (user.op == ir::Op::select && slot == 1 && may_lose_nan(module.target, user.type)) {
    return concealed_float(user.type, value);
  }
  if (is_negative_zero(operand)) {
    return concealed(module, operand.type, value, true);
  }
  return needs_concealing(user, operand) ? concealed(module, user.type, value) : value;
}

}  // namespace streamdsl::detail::glsl
