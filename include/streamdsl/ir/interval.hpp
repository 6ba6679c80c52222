// Bounds on what an integer operation gives, from bounds on its operands.
#pragma once

#include <bit>

#include "streamdsl/ir/program.hpp"

namespace streamdsl::detail::ir {

// Both ends are included.
struct Interval {
  std::int64_t low = -max_extent - 1;
  std::int64_t high = max_extent;

  [[nodiscard]] constexpr bool is_within(Interval other) const { return low >= other.low && high <= other.high; }

  [[nodiscard]] constexpr Interval joined(Interval other) const {
    return {low < other.low ? low : other.low, high < other.high ? other.high : high};
  }
};

// What an operation without a rule gives.
inline constexpr Interval any_int32;

// For an operation that only rises or only falls with each operand.
constexpr Interval between_corners(Op op, Interval a, Interval b) {
  const auto at = [op](std::int64_t x, std::int64_t y) {
    const std::int64_t value = op == Op::multiply     ? x * y
                               : op == Op::divide     ? x / y
                               : op == Op::shift_left ? x << y
                                                      : x >> y;
    return Interval{value, value};
  };
  return at(a.low, b.low).joined(at(a.low, b.high)).joined(at(a.high, b.low)).joined(at(a.high, b.high));
}

// These rules need operands that are not negative.
constexpr Interval interval_of_naturals(Op op, Interval a, Interval b) {
  switch (op) {
    case Op::divide:
      return {0, a.high};
    case Op::remainder:
      return {0, b.low > 0 && b.high <= a.high ? b.high - 1 : a.high};
    case Op::bit_or:
    case Op::bit_xor:
      return {0, static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(a.high | b.high) + 1)) - 1};
    default:
      return any_int32;
  }
}

// The operands are int32. The result is as if nothing wrapped, so it holds only if it lies within its type.
constexpr Interval interval_of(const Program& program, const Instruction& instruction, Interval a, Interval b) {
  const auto least = [](std::int64_t x, std::int64_t y) { return x < y ? x : y; };
  const auto most = [](std::int64_t x, std::int64_t y) { return x < y ? y : x; };
  switch (instruction.op) {
    case Op::constant:
      return {from_bits<std::int32_t>(instruction.bits), from_bits<std::int32_t>(instruction.bits)};
    case Op::group_index:
      return {0, program.group[instruction.part] - 1};
    case Op::extent:
    case Op::domain_extent:
    case Op::group_id:
      return {0, max_extent};
    case Op::count_begin:
      return {a.low, most(a.low, b.high - 1)};
    case Op::add:
      return {a.low + b.low, a.high + b.high};
    case Op::subtract:
      return {a.low - b.high, a.high - b.low};
    case Op::negate:
      return {-a.high, -a.low};
    case Op::abs:
      return {0, most(-a.low, a.high)};
    case Op::multiply:
      return between_corners(Op::multiply, a, b);
    case Op::shift_left:
    case Op::shift_right:
      return between_corners(instruction.op, a, b.is_within({0, 31}) ? b : Interval{0, 31});
    case Op::min:
      return {least(a.low, b.low), least(a.high, b.high)};
    case Op::max:
      return {most(a.low, b.low), most(a.high, b.high)};
    case Op::bit_and:
      return a.low < 0 && b.low < 0
                 ? any_int32
                 : Interval{0, least(a.low < 0 ? max_extent : a.high, b.low < 0 ? max_extent : b.high)};
    default:
      return instruction.op == Op::divide && b.low > 0 ? between_corners(Op::divide, a, b)
             : a.low >= 0 && b.low >= 0                ? interval_of_naturals(instruction.op, a, b)
                                                       : any_int32;
  }
}

}  // namespace streamdsl::detail::ir
