// Joins a float multiply and the add that it feeds. Shaders forbid all rewriting, so the fusing is done here.
#pragma once

#include "streamdsl/ir/builder.hpp"

namespace streamdsl::detail::ir {

// The flags of Op::mad.
inline constexpr unsigned negated_product = 1;
inline constexpr unsigned negated_addend = 2;

// A product with other uses is left alone, so that every use of a value sees the same number.
constexpr void fuse_multiply_add(Builder& builder) {
  List<Instruction>& code = builder.code;
  List<int> uses(code.size);
  for (Id id = 0; id < code.size; ++id) {
    for (int slot = 0; slot < max_operands && code.data[id].operands[slot] != no_id; ++slot) {
      ++uses.data[code.data[id].operands[slot]];
    }
  }
  for (Id id = 0; id < code.size; ++id) {
    Instruction& sum = code.data[id];
    if ((sum.op != Op::add && sum.op != Op::subtract) || !is_float(sum.type)) {
      continue;
    }
    for (int side = 1; side >= 0; --side) {
      const Instruction& product = code[sum.operands[side]];
      if (product.op == Op::multiply && product.flags == 0 && uses[sum.operands[side]] == 1) {
        sum = {.op = Op::mad,
               .type = sum.type,
               .operands = {product.operands[0], product.operands[1], sum.operands[1 - side], no_id},
               .flags = sum.op == Op::add ? 0
                        : side == 0       ? negated_addend
                                          : negated_product};
        break;
      }
    }
  }
}

}  // namespace streamdsl::detail::ir
