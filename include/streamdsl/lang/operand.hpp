// One scalar during capture: a literal, or an instruction in a builder. Operations on literals fold.
#pragma once

#include <cstdint>
#include <type_traits>

#include "streamdsl/core/scalar.hpp"
#include "streamdsl/ir/arithmetic.hpp"
#include "streamdsl/ir/builder.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail {

using ir::Builder;
using ir::Misuse;
using ir::Op;

struct Operand {
  Builder* builder = nullptr;  // Null for a literal.
  ir::Id id = ir::no_id;
  std::uint64_t bits = 0;  // A literal's.

  [[nodiscard]] constexpr ir::Id id_in(Builder& user, Type type) const {
    return builder != nullptr ? id : user.constant(type, bits);
  }
};

template <Scalar T>
constexpr Operand literal(T value) {
  return {nullptr, ir::no_id, to_bits(value)};
}

constexpr Operand emit(Builder& builder, const ir::Instruction& instruction) {
  return {&builder, builder.emit(instruction)};
}

// Null when all are literals, as they always are when the library's functions run on the host.
template <std::same_as<Operand>... Operands>
constexpr Builder* builder_of(const Operands&... operands) {
  Builder* found = nullptr;
  if (std::is_constant_evaluated()) {
    ((found = found != nullptr ? found : operands.builder), ...);
  }
  return found;
}

// Completes an instruction with operands that share one type.
constexpr Operand emit_with(Builder& builder, ir::Instruction instruction, Type type,
                            std::initializer_list<Operand> operands) {
  ir::Id* slot = instruction.operands;
  for (const Operand& operand : operands) {
    *slot++ = operand.id_in(builder, type);
  }
  return emit(builder, instruction);
}

template <Op op, Scalar T, std::same_as<Operand>... Operands>
constexpr Operand operate(const Operands&... operands) {
  if (Builder* const builder = builder_of(operands...)) {
    return emit_with(*builder, {.op = op, .type = ir::is_comparison(op) ? Type::boolean : type_of<T>}, type_of<T>,
                     {operands...});
  }
  return literal(ir::compute<op>(from_bits<T>(operands.bits)...));
}

template <Scalar To, Scalar From>
constexpr Operand convert(const Operand& operand) {
  if constexpr (type_of<To> == type_of<From>) {
    return operand;
  } else if (Builder* const builder = builder_of(operand)) {
    return emit_with(*builder, {.op = Op::convert, .type = type_of<To>}, type_of<From>, {operand});
  } else {
    return literal(ir::convert<To>(from_bits<From>(operand.bits)));
  }
}

// Both types have one size.
template <Scalar To, Scalar From>
constexpr Operand reinterpret(const Operand& operand) {
  if constexpr (std::floating_point<To> == std::floating_point<From>) {
    return convert<To, From>(operand);
  } else if (Builder* const builder = builder_of(operand)) {
    return emit_with(*builder, {.op = Op::bit_cast, .type = type_of<To>}, type_of<From>, {operand});
  } else {
    return literal(__builtin_bit_cast(To, from_bits<From>(operand.bits)));
  }
}

constexpr Operand choose(Type type, const Operand& condition, const Operand& yes, const Operand& no) {
  Builder* const builder = builder_of(condition);
  if (builder == nullptr) {
    return condition.bits != 0 ? yes : no;
  }
  return emit_with(*builder, {.op = Op::select, .type = type}, type, {condition, yes, no});
}

}  // namespace streamdsl::detail
STREAMDSL_DETAIL_END_STRICT
