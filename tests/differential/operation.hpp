// The scalar operations under test, with the types that they take and give.
#pragma once

#include <cstdint>
#include <iterator>

#include "differential/number.hpp"

namespace differential {

// clang-format off
enum class Operation : std::uint8_t {
  plus, negate, bit_not, logical_not, abs, sign, floor, ceil, trunc, round, sqrt, isnan, isinf, isfinite,
  popcount, countl_zero, bit_cast,
  without_tiny,  // Zeros, denormals and the least normals become +0.
  without_nan,   // NaN becomes nan_stand_in.
  add, subtract, multiply, divide, remainder, bit_and, bit_or, bit_xor, shift_left, shift_right,
  logical_and, logical_or, less, less_equal, greater, greater_equal, equal, not_equal,
  min, max, copysign, mul_hi, rotl,
  select,  // left ? right : left
};

inline constexpr const char* operation_names[] = {
  "plus", "negate", "bit_not", "logical_not", "abs", "sign", "floor", "ceil", "trunc", "round", "sqrt", "isnan",
  "isinf", "isfinite", "popcount", "countl_zero", "bit_cast", "without_tiny", "without_nan",
  "add", "subtract", "multiply", "divide", "remainder", "bit_and", "bit_or", "bit_xor", "shift_left", "shift_right",
  "logical_and", "logical_or", "less", "less_equal", "greater", "greater_equal", "equal", "not_equal",
  "min", "max", "copysign", "mul_hi", "rotl", "select"};
// clang-format on

inline constexpr int operation_count = static_cast<int>(Operation::select) + 1;
static_assert(std::size(operation_names) == operation_count);

inline constexpr int nan_stand_in = 12345;

constexpr bool is_among(Operation operation, Operation first, Operation last) {
  return operation >= first && operation <= last;
}

constexpr bool is_unary(Operation operation) {
  return operation < Operation::add;
}

/// A unary operation has both types equal.
constexpr bool accepts(Operation operation, Type left, Type right) {
  using enum Operation;
  if (is_unary(operation) && left != right) {
    return false;
  }
  if (is_among(operation, floor, isfinite) || is_among(operation, without_tiny, without_nan) || operation == copysign) {
    return is_float(left) && is_float(right);
  }
  if (is_among(operation, popcount, countl_zero) || operation == rotl) {
    return !is_float(left) && !is_float(right) && left != Type::boolean;
  }
  if (operation == bit_not || is_among(operation, remainder, shift_right) || operation == mul_hi) {
    return !is_float(left) && !is_float(right);
  }
  return operation != bit_cast || left != Type::boolean;
}

/// What bit_cast turns a type into.
constexpr Type twin_of(Type type) {
  using enum Type;
  constexpr Type twins[] = {boolean, u8, i8, u16, i16, f32, f32, f64, f64, i32, u64};
  return twins[position_of(type)];
}

/// Whether a signed operand meets an unsigned one, in an operation that then takes both at their values.
constexpr bool mixes_signs(Operation operation, Type left, Type right) {
  using enum Operation;
  const Type common = promoted(left, right);
  return (is_among(operation, less, max) || is_among(operation, divide, remainder)) && !is_float(common) &&
         !is_signed_integer(common) && (is_signed_integer(left) || is_signed_integer(right));
}

constexpr Type result_type(Operation operation, Type left, Type right) {
  using enum Operation;
  if (operation == logical_not || is_among(operation, isnan, isfinite) || is_among(operation, logical_and, not_equal)) {
    return Type::boolean;
  }
  if (is_among(operation, popcount, countl_zero)) {
    return Type::i32;
  }
  if (operation == bit_cast) {
    return twin_of(left);
  }
  if (is_among(operation, shift_left, shift_right)) {
    return promoted(left);
  }
  if (mixes_signs(operation, left, right) && (operation == min || (operation == divide && is_signed_integer(left)))) {
    return promoted(left, right) == Type::u32 ? Type::i32 : Type::i64;
  }
  const bool picks_an_operand = is_among(operation, min, max) || operation == select;
  const bool joins_bools = is_among(operation, bit_and, bit_xor) && left == Type::boolean;
  return operation == rotl || (left == right && (picks_an_operand || joins_bools)) ? left : promoted(left, right);
}

/// The one other type that each type meets as a left operand. All 121 pairs would take minutes to compile.
constexpr Type partner_of(Type left) {
  using enum Type;
  constexpr Type partners[] = {i16, u32, i8, f32, i64, u32, i64, u64, i32, f64, u64};
  return partners[position_of(left)];
}

/// Whether random kernels make compound assignments to a place of this type.
constexpr bool takes_updates(Type type, bool smooth) {
  return is_float(type) ? smooth && type == Type::f64 : type != Type::boolean;
}

}  // namespace differential
