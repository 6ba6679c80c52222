// One scalar during capture: a literal, or an instruction in a builder. Operations on literals fold.
#pragma once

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
STREAMDSL_DETAIL_INLINE constexpr Builder* builder_of(const Operands&... operands) {
  Builder* found = nullptr;
  return ((found = found != nullptr ? found : operands.builder), ...);
}

// Completes an instruction with operands that share one type.
STREAMDSL_DETAIL_COLD constexpr Operand emit_with(Builder& builder, ir::Instruction instruction, Type type,
                                                  std::initializer_list<Operand> operands) {
  ir::Id* slot = instruction.operands;
  for (const Operand& operand : operands) {
    *slot++ = operand.builder != nullptr ? operand.id : builder.constant(type, operand.bits);
  }
  return {&builder, builder.emit(instruction)};
}

// The functions below also serve the host's own arithmetic. They stay small enough to inline there, and lose their
// builders when they do, because each reaches the builder through Builder::apply, which takes only registers.
template <Op op, Scalar T, std::uint8_t Count>
requires(row_of(op).count == Count) inline constexpr ir::Signature formula_for{op, result_of(op, type_of<T>),
                                                                               type_of<T>, Count};

template <Op op, Scalar T>
constexpr Operand operate(const Operand& a) {
  return a.builder != nullptr ? Operand{a.builder, a.builder->apply(formula_for<op, T, 1>, a.id, 0)}
                              : literal(ir::compute<op>(from_bits<T>(a.bits)));
}

template <Op op, Scalar T>
constexpr Operand operate(const Operand& a, const Operand& b) {
  Builder* const builder = a.builder != nullptr ? a.builder : b.builder;
  return builder != nullptr ? Operand{builder, builder->apply(formula_for<op, T, 2>, a.id, a.bits, b.id, b.bits)}
                            : literal(ir::compute<op>(from_bits<T>(a.bits), from_bits<T>(b.bits)));
}

template <Op op, Scalar T>
constexpr Operand operate(const Operand& a, const Operand& b, const Operand& c) {
  Builder* const builder = builder_of(a, b, c);
  return builder != nullptr
             ? Operand{builder, builder->apply(formula_for<op, T, 3>, a.id, a.bits, b.id, b.bits, c.id, c.bits)}
             : literal(ir::compute<op>(from_bits<T>(a.bits), from_bits<T>(b.bits), from_bits<T>(c.bits)));
}

template <Scalar To, Scalar From>
constexpr Operand convert(const Operand& operand) {
  if constexpr (type_of<To> == type_of<From>) {
    return operand;
  } else if (operand.builder != nullptr) {
    return {operand.builder, operand.builder->apply({Op::convert, type_of<To>, type_of<From>, 1}, operand.id, 0)};
  } else {
    return literal(ir::convert<To>(from_bits<From>(operand.bits)));
  }
}

// Both types have one size.
template <Scalar To, Scalar From>
constexpr Operand reinterpret(const Operand& operand) {
  if constexpr (type_of<To> == type_of<From> || (std::integral<To> && std::integral<From>)) {
    return convert<To, From>(operand);
  } else if constexpr (type_of<To> == Type::i16 || type_of<From> == Type::i16) {
    // An int16 is held with its sign extended, and a half is not.
    return reinterpret<To, std::uint16_t>(reinterpret<std::uint16_t, From>(operand));
  } else if (operand.builder != nullptr) {
    return {operand.builder, operand.builder->apply({Op::bit_cast, type_of<To>, type_of<From>, 1}, operand.id, 0)};
  } else {
    return literal(__builtin_bit_cast(To, from_bits<From>(operand.bits)));
  }
}

constexpr Operand choose(Type type, const Operand& condition, const Operand& yes, const Operand& no) {
  if (condition.builder == nullptr) {
    return condition.bits != 0 ? yes : no;
  }
  return {condition.builder,
          condition.builder->apply({Op::select, type, type, 3}, condition.id, 0, yes.id, yes.bits, no.id, no.bits)};
}

// Likewise, with one of the flags of ir/marks.hpp.
constexpr Operand choose(Type type, const Operand& condition, const Operand& yes, const Operand& no, unsigned mark) {
  const Operand chosen = choose(type, condition, yes, no);
  if (condition.builder != nullptr) {
    chosen.builder->code[chosen.id].flags = mark;
  }
  return chosen;
}

}  // namespace streamdsl::detail
STREAMDSL_DETAIL_END_STRICT
