// Recognises the operators of a scatter that atomics can apply, in any order.
#pragma once

#include <limits>

#include "streamdsl/ir/is_plainly_associative.hpp"

namespace streamdsl::detail {

// One operation on each field of an element. The fields have one type, of 4 or 8 bytes.
struct Accumulation {
  ir::Atomic kind = ir::Atomic::add;
  Type type = Type::none;
  int fields = 0;              // 0 if the operator is no such thing.
  std::uint64_t identity = 0;  // The bits of a field that changes no other.
};

template <Scalar T>
constexpr T identity_of(ir::Atomic kind) {
  if constexpr (std::floating_point<T>) {
    return -T{0};
  } else {
    return kind == ir::Atomic::min       ? std::numeric_limits<T>::max()
           : kind == ir::Atomic::max     ? std::numeric_limits<T>::min()
           : kind == ir::Atomic::bit_and ? static_cast<T>(~T{0})
                                         : T{0};
  }
}

// The order of a sum of floats changes its rounding, so that counts only if `may_round`.
template <Storable T>
constexpr Accumulation accumulation_of(const ir::Program& op, bool may_round) {
  using Number = Stored<fields_of<T>[0].type>;
  constexpr int most_fields = 16;
  if constexpr (sizeof(Number) >= 4 && field_count<T> <= most_fields && sizeof(T) == field_count<T> * sizeof(Number)) {
    using enum ir::Atomic;
    for (const ir::Atomic kind : {add, min, max, bit_and, bit_or, bit_xor}) {
      bool fits = ir::is_plainly_associative(op) && (std::integral<Number> || (may_round && kind == add));
      for (const ir::Instruction& instruction : op) {
        fits = fits && (instruction.op != ir::Op::write || (instruction.type == type_of<Number> &&
                                                            op.code[instruction.operands[1]].op == row_of(kind).op));
      }
      if (fits) {
        return {kind, type_of<Number>, field_count<T>, to_bits(identity_of<Number>(kind))};
      }
    }
  }
  return {};
}

}  // namespace streamdsl::detail
