// Decides whether a program on small integers can run in lanes of 8 or 16 bits.
//
// Such a lane holds only the low bits of its value. Those are all that sums, products and bitwise operations need, to
// give their own. Any other operation needs operands that are known to fit whole.
#pragma once

#include "streamdsl/ir/interval.hpp"
#include "streamdsl/native/plan.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {
inline namespace STREAMDSL_DETAIL_ISA {

// What a uniform of unknown size may be taken to lie in, as the 40 of `image + 40` does. Each call then checks it.
inline constexpr ir::Interval modest_values{0, 255};

constexpr bool is_small_integer(const ir::Resource& resource) {
  return resource.element_size <= 2 && resource.field_count == 1 && !is_real(resource.fields[0].type);
}

// A quick look, which spares most programs the analysis.
constexpr bool may_be_slim(const ir::Program& program) {
  for (int number = 0; number < program.parameter_count; ++number) {
    const ir::Resource& parameter = program.resources[number];
    if (parameter.role == Role::scatter || (is_elementwise(parameter.role) && !is_small_integer(parameter))) {
      return false;
    }
  }
  for (const ir::Instruction& instruction : program) {
    if (has_effect(instruction.op) && instruction.op != Op::write && instruction.op != Op::note) {
      return false;
    }
  }
  return program.size <= tuning::longest_slim;
}

// A uint32 that may not fit an int32 has the bounds of one, as it has the low bits of one.
constexpr ir::Interval values_of(Category category, std::uint32_t bytes) {
  if (category == Category::truth) {
    return {0, 1};
  }
  const std::int64_t count = std::int64_t{1} << (bytes < 4 ? 8 * bytes : 32);
  return category == Category::unsigned_integer && bytes < 4 ? ir::Interval{0, count - 1}
                                                             : ir::Interval{-count / 2, count / 2 - 1};
}

struct SlimNote {
  ir::Interval values;
  bool is_signed = false;   // How the lanes of its operands are read, where that matters.
  bool wraps = false;       // It converts to a type that may not hold its operand.
  bool is_assumed = false;  // To lie in modest_values.
};

template <class P>
class SlimPlan {
 public:
  std::uint32_t lane_bytes = 0;  // 0 if the program needs whole lanes.
  SlimNote notes[P::program.size + 1] = {};

  constexpr SlimPlan() {
    for (const bool assumes : {false, true}) {
      for (lane_bytes = 1; lane_bytes <= 2; ++lane_bytes) {
        Id id = 0;
        while (id < P::program.size && follow(id, assumes)) {
          ++id;
        }
        if (id == P::program.size) {
          return;
        }
      }
    }
    lane_bytes = 0;
  }

 private:
  constexpr bool follow(Id id, bool assumes) {
    const ir::Instruction& instruction = P::program.code[id];
    const bool varies = P::variation(id) == Variation::varying && instruction.op != Op::note;
    ir::Interval operands[ir::max_operands];
    for (int slot = 0; slot < ir::max_operands && instruction.operands[slot] != ir::no_id; ++slot) {
      const Id operand = instruction.operands[slot];
      if (varies && P::variation(operand) == Variation::linear && instruction.op != Op::load) {
        return false;
      }
      if (varies && assumes && P::note(operand).hoisted && P::program.code[operand].op != Op::constant &&
          size_of(P::program.code[operand].type) == 4) {
        notes[operand].is_assumed |= notes[operand].values.high == ir::any_int32.high;
      }
      operands[slot] = notes[operand].is_assumed && varies ? modest_values : notes[operand].values;
    }
    const TypeRow& type = row_of(instruction.type);
    const ir::Interval whole = values_of(type.category, type.size);
    const ir::Interval found = varies || instruction.op == Op::constant || is_widening(instruction)
                                   ? interval_of(instruction, operands)
                                   : whole;
    const bool fits = found.is_within(whole) && (found.low >= 0 || type.category == Category::signed_integer);
    notes[id] = {.values = fits ? found : whole, .wraps = !fits};
    if (instruction.op == Op::write && varies) {
      notes[instruction.operands[0]].values = operands[1];
    }
    return !varies || (has_integers(instruction) && can_run(id, operands));
  }

  [[nodiscard]] static constexpr bool is_integer(Type type) { return !is_real(type) && size_of(type) <= 4; }

  [[nodiscard]] static constexpr bool has_integers(const ir::Instruction& instruction) {
    const Id first = instruction.operands[0];
    return is_integer(instruction.type) && (first == ir::no_id || is_integer(P::program.code[first].type));
  }

  [[nodiscard]] static constexpr bool is_widening(const ir::Instruction& instruction) {
    return instruction.op == Op::convert && has_integers(instruction);
  }

  [[nodiscard]] static constexpr ir::Interval interval_of(const ir::Instruction& instruction,
                                                          const ir::Interval* operands) {
    switch (instruction.op) {
      case Op::convert:
      case Op::variable:
      case Op::read:
        return operands[0];
      case Op::select:
        return operands[1].joined(operands[2]);
      default:
        return ir::interval_of(P::program, instruction, operands[0], operands[1]);
    }
  }

  // Whether the lanes hold these values whole, read one way or the other.
  constexpr bool holds_whole(Id id, ir::Interval values) {
    const bool as_signed = values.is_within(values_of(Category::signed_integer, lane_bytes));
    const bool as_unsigned = values.is_within(values_of(Category::unsigned_integer, lane_bytes));
    // x86 compares only signed lanes, and divides unsigned ones in fewer steps.
    notes[id].is_signed = has(P::program.code[id].op, ir::is::compares) ? as_signed : !as_unsigned;
    return as_signed || as_unsigned;
  }

  constexpr bool can_run(Id id, const ir::Interval* operands) {
    const ir::Instruction& instruction = P::program.code[id];
    const Id second = instruction.operands[1];
    switch (instruction.op) {
      case Op::load:
        return P::variation(instruction.operands[0]) == Variation::linear &&
               P::program.resources[instruction.resource].role == Role::gather &&
               is_small_integer(P::program.resources[instruction.resource]) && size_of(instruction.type) <= lane_bytes;
      case Op::element:
        return size_of(instruction.type) <= lane_bytes;
      case Op::variable:
      case Op::read:
      case Op::write:
      case Op::select:
      case Op::add:
      case Op::subtract:
      case Op::multiply:
      case Op::negate:
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor:
      case Op::bit_not:
        return true;
      case Op::convert:
        return instruction.type != Type::boolean || holds_whole(id, operands[0]);
      case Op::abs:
        return holds_whole(id, operands[0]);
      case Op::shift_left:
      case Op::shift_right:
        return P::variation(second) == Variation::uniform &&
               (instruction.op == Op::shift_left || holds_whole(id, operands[0]));
      case Op::divide:
      case Op::remainder:
        return lane_bytes == 2 && P::program.code[second].op == Op::constant && operands[1].low > 0 &&
               holds_whole(id, operands[0].joined(operands[1]));
      default:
        return (instruction.op == Op::min || instruction.op == Op::max || has(instruction.op, ir::is::compares)) &&
               holds_whole(id, operands[0].joined(operands[1]));
    }
  }
};

template <class P>
inline constexpr SlimPlan<P> slim_plan;

template <class P>
constexpr bool is_slim() {
  if constexpr (!P::alone && P::input_step == 1 && may_be_slim(P::program)) {
    return slim_plan<P>.lane_bytes != 0;
  } else {
    return false;
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
