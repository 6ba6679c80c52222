// How a derivative passes between an instruction and one of its operands. Both are scalars, so the rule is the same
// in either direction.
#pragma once

#include "streamdsl/autodiff/passes/activity.hpp"
#include "streamdsl/autodiff/passes/maths_slopes.hpp"
#include "streamdsl/ir/fuse_multiply_add.hpp"

namespace streamdsl::detail::derivative {

// In the bits of an Op::select: it only keeps zero times a slope from being NaN.
inline constexpr std::uint64_t guards_zero = 2;

// A base of both modes, which write a copy of the source and its derivative into one builder.
class ChainRule : protected Writer {
 public:
  Misuse obstacle;

 protected:
  // The target has the source's outer values, under the same names.
  constexpr ChainRule(const Activity& found, Builder& target)
      : Writer(target),
        obstacle(found.find_obstacle()),
        activity_(found),
        source_(found.code),
        renamed_(source_.program.size) {
    for (Id id = 0; id < source_.first; ++id) {
      renamed_.data[id] = id;
    }
  }

  // clang needs it before its use.
  template <class T>
  constexpr Id slope(Id id, int slot) {
    const Instruction& instruction = source_[id];
    const auto value = [&](Id old) { return old == no_id ? Value<T>() : value_of<T>({&out, renamed_[old]}); };
    const Value<T> result = value(id);
    const Value<T> y = value(instruction.operands[1]);
    Operand found;
    if (instruction.op == Op::bit_cast) {
      const Value<T> x = value(activity_.source_of(id, 0));
      const Value<T> sign = streamdsl::copysign(T{1}, x) * streamdsl::copysign(T{1}, result);
      found = handle_of(pick<T>(x * sign == result, sign, result / x));
    } else if (instruction.op == Op::divide) {
      const Value<T> inverse = T{1} / y;
      found = handle_of(slot == 0 ? inverse : -result * inverse);
    } else if (instruction.op == Op::rsqrt) {
      found = handle_of(T{-0.5} * result * (result * result));
    } else if (instruction.op == Op::sqrt) {
      found = handle_of(T{0.5} / result);
    } else {
      found = MathsCall<T>{instruction, value(instruction.operands[0]), y, result}.slope(slot == 0);
    }
    obstacle = found.builder == nullptr ? Misuse::derives_without_rule : obstacle;
    return found.id_in(out, type_of<T>);
  }

  // Returns `sum`, which may be missing, plus the share of `given` that passes. The result is of the type `to`.
  constexpr Id pass_on(Id id, int slot, Id given, Id sum, Type to) {
    const Instruction& instruction = source_[id];
    const auto operand = [&](int number) { return renamed_[instruction.operands[number]]; };
    // The first factor of a square takes both shares.
    const auto through_factor = [&] {
      return instruction.operands[0] != instruction.operands[1] || instruction.flags == ir::slope_of_last
                 ? scaled(given, operand(1 - slot), sum)
             : slot == 0 ? scaled(plus(given, given), operand(1), sum)
                         : sum;
    };
    switch (instruction.op) {
      case Op::subtract:
      case Op::negate:
        return plus(sum, instruction.op == Op::subtract && slot == 0 ? given : formula(Op::negate, given));
      case Op::multiply:
        return through_factor();
      case Op::mad:
      case Op::fma:
        given = instruction.flags == (slot == 2 ? ir::negated_addend : ir::negated_product) ? formula(Op::negate, given)
                                                                                            : given;
        return slot == 2 ? plus(sum, given) : through_factor();
      case Op::select:
        return plus(sum, instruction.flags == ir::slope_of_last ? given : masked(operand(0), given, slot == 1));
      case Op::min:
      case Op::max:
        given = select(formula(Op::equal, operand(0), operand(1)), formula(Op::multiply, given, real(to, 0.5)), given);
        return plus(sum, masked(formula(Op::equal, operand(slot), renamed_[id]), given));
      case Op::abs:
        given = select(formula(Op::less, operand(0), zero(to)), formula(Op::negate, given), given);
        return plus(sum, masked(formula(Op::equal, operand(0), zero(to)), given, false));
      case Op::add:
      case Op::convert:
        return plus(sum, as(to, given));
      default:
        return scaled(given, to == Type::f64 ? slope<double>(id, slot) : slope<float>(id, slot), sum);
    }
  }

  // The same place in another resource of that shape.
  constexpr Id locate_in(int resource, Id location) const {
    const Id* const at = out.code[location].operands;
    return locate(resource, at[0], at[1], at[2], at[3]);
  }

  const Activity& activity_;
  const Outline& source_;
  List<Id> renamed_;

 private:
  constexpr Id masked(Id condition, Id value, bool passes_if = true) const {
    const Id nothing = zero(type_at(value));
    return passes_if ? select(condition, value, nothing) : select(condition, nothing, value);
  }

  // Zero times anything is zero. That keeps out the NaN of a side that was not taken, even in another kernel, and that
  // of a length at 0.
  constexpr Id scaled(Id given, Id slope, Id sum) const {
    const Type type = type_at(given);
    const Id total = plus(sum, formula(Op::multiply, given, slope));
    if (is_ordinary_constant(slope) || is_ordinary_constant(given)) {
      return total;
    }
    const Id nothing = zero(type);
    const Id has_none = formula(Op::equal, given, nothing);
    const Id is_zero = formula(Op::bit_or, has_none, formula(Op::equal, slope, nothing));
    const Id guard = select(is_zero, as(type, sum), total, ir::slope_of_last);
    out.code[guard].bits = guards_zero;
    return guard;
  }

  [[nodiscard]] constexpr bool is_ordinary_constant(Id id) const {
    const Instruction& instruction = out.code[id];
    const std::uint64_t exponent = instruction.type == Type::f64 ? std::uint64_t{0x7ff} << 52 : 0xffU << 23;
    return instruction.op == Op::constant && (instruction.bits & exponent) != exponent &&
           (instruction.bits & exponent) != 0;
  }
};

// Where the derivatives lie, as the caller of a mode has arranged it.
struct Twins {
  List<Id> of_values;      // In the target: a value, or a variable.
  List<int> of_resources;  // A parameter, or 0.

  constexpr explicit Twins(const Program& source) : of_values(source.size), of_resources(source.resource_count) {
    for (Id id = 0; id < source.size; ++id) {
      of_values.data[id] = no_id;
    }
  }
};

}  // namespace streamdsl::detail::derivative
