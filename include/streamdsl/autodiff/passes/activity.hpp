// Finds the values that need a derivative: those that vary with an input, and lead to a result.
#pragma once

#include "streamdsl/autodiff/passes/outline.hpp"

namespace streamdsl::detail::derivative {

// An integer varies if it holds bits from the fraction of a float that does. A variable or an array is one value
// throughout.
class Activity {
 public:
  const Outline& code;

  constexpr explicit Activity(const Outline& outline)
      : code(outline),
        varies_(outline.program.size + 2 * outline.program.resource_count),
        is_wanted_(outline.program.size + 2 * outline.program.resource_count) {}

  // Stands for a resource's floats, or for its other fields, wherever a value may be named.
  [[nodiscard]] constexpr Id contents(int resource, bool floats = true) const {
    return code.program.size + 2 * resource + (floats ? 0 : 1);
  }

  constexpr void add_input(Id id) { varies_[id] = true; }
  constexpr void add_result(Id id) { is_wanted_[id] = true; }

  constexpr void spread() {
    for (bool grew = true; grew;) {
      grew = false;
      for (Id id = code.first; id < code.program.size; ++id) {
        for (int slot = 0; slot < 3 && !varies_.data[target_of(id)]; ++slot) {
          const Id source = source_of(id, slot);
          grew = (varies_.data[target_of(id)] = source != no_id && varies_.data[source]) || grew;
        }
      }
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (Id id = code.program.size - 1; id >= code.first; --id) {
        for (int slot = 0; slot < 3 && is_wanted_.data[target_of(id)]; ++slot) {
          const Id source = source_of(id, slot);
          grew = (source != no_id && !std::exchange(is_wanted_.data[source], true)) || grew;
        }
      }
    }
  }

  [[nodiscard]] constexpr bool varies(Id id) const { return id != no_id && varies_.data[id]; }
  [[nodiscard]] constexpr bool is_active(Id id) const { return varies(id) && is_wanted_.data[id]; }

  // What an instruction gives its value to: itself, a variable, or the contents of a resource.
  [[nodiscard]] constexpr Id target_of(Id id) const {
    const Instruction& instruction = code[id];
    const bool stores = instruction.op == Op::store || instruction.op == Op::atomic || instruction.op == Op::fill;
    return stores                        ? contents(instruction.resource, is_real(instruction.type))
           : instruction.op == Op::write ? instruction.operands[0]
                                         : id;
  }

  // What passes a derivative to an instruction through one of its operands, or no_id.
  [[nodiscard]] constexpr Id source_of(Id id, int slot) const {
    const Instruction& instruction = code[id];
    const Id operand = instruction.operands[slot];
    if (operand == no_id || has(instruction.op, ir::is::control | ir::is::remark | ir::is::compares)) {
      return no_id;
    }
    switch (instruction.op) {
      case Op::floor:
      case Op::ceil:
      case Op::trunc:
      case Op::locate:
        return no_id;
      case Op::load:
        return contents(instruction.resource, is_real(instruction.type));
      case Op::write:
      case Op::store:
      case Op::atomic:
        return slot == 1 ? operand : no_id;
      case Op::select:
        return slot == 0 || is_marked_off(instruction, slot == 2) ? no_id : operand;
      case Op::multiply:
        return is_marked_off(instruction, slot == 1) ? no_id : operand;
      case Op::convert:
        return instruction.type == Type::boolean || (is_real(code[operand].type) && !is_real(instruction.type))
                   ? no_id
                   : operand;
      case Op::bit_cast:
        return is_float(instruction.type) && scaled_float(operand) != no_id ? scaled_float(operand) : operand;
      default:
        return lacks_fraction(id) ? no_id : operand;
    }
  }

  // The first, among the values that are active.
  [[nodiscard]] constexpr Misuse find_obstacle() const {
    for (Id id = code.first; id < code.program.size; ++id) {
      const Instruction& instruction = code[id];
      if (instruction.op == Op::atomic && is_real(instruction.type)) {
        if (is_active(target_of(id)) && static_cast<ir::Atomic>(instruction.flags) != ir::Atomic::add) {
          return Misuse::derives_atomic;
        }
        if (is_wanted_.data[id] && varies(target_of(id))) {
          return Misuse::derives_own_writes;
        }
      } else if (is_active(id) && !is_real(instruction.type)) {
        return Misuse::derives_bits;
      } else if (is_active(id) && instruction.op == Op::multiply && instruction.flags == ir::unknown_slope) {
        return Misuse::derives_without_rule;
      }
    }
    return Misuse::none;
  }

 private:
  static constexpr bool is_marked_off(const Instruction& instruction, bool is_last) {
    return instruction.flags == ir::no_slope || (instruction.flags == ir::slope_of_last && !is_last);
  }

  static constexpr int fraction_width(Type type) { return size_of(type) == 8 ? 52 : 23; }

  // The bits of a constant that lie in the fraction, or -1 for any other value.
  [[nodiscard]] constexpr std::int64_t fraction_of(Id id) const {
    const std::uint64_t mask = (std::uint64_t{1} << fraction_width(code[id].type)) - 1;
    return code[id].op == Op::constant ? static_cast<std::int64_t>(code[id].bits & mask) : -1;
  }

  [[nodiscard]] constexpr bool lacks_fraction(Id id) const {
    const Instruction& instruction = code[id];
    const Id* const operands = instruction.operands;
    if (instruction.op == Op::shift_right) {
      return fraction_of(operands[1]) >= fraction_width(instruction.type);
    }
    return instruction.op == Op::bit_and && (fraction_of(operands[0]) == 0 || fraction_of(operands[1]) == 0);
  }

  // The float whose bits these are, but for the sign and the exponent, as in copysign and frexp. Otherwise no_id.
  [[nodiscard]] constexpr Id scaled_float(Id bits) const {
    const Instruction& instruction = code[bits];
    const Id other = instruction.operands[1];
    if (instruction.op == Op::bit_cast) {
      return instruction.operands[0];
    }
    const bool keeps_fraction =
        instruction.op == Op::bit_and
            ? fraction_of(other) == (std::int64_t{1} << fraction_width(instruction.type)) - 1
            : (instruction.op == Op::bit_or || instruction.op == Op::bit_xor) &&
                  (fraction_of(other) == 0 || (code[other].op == Op::bit_and && lacks_fraction(other)));
    return keeps_fraction ? scaled_float(instruction.operands[0]) : no_id;
  }

  List<bool> varies_;
  List<bool> is_wanted_;
};

}  // namespace streamdsl::detail::derivative
