// The loop of a fused reduction that has the operator inlined.
#pragma once

#include "streamdsl/native/inline_operator.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {

// Folds one or more elements with an operator that commutes. It reads none past the last, and the total may be the
// first.
using FoldLine = void (*)(const OperatorInfo& op, const std::byte* elements, std::int64_t count, std::byte* total);

inline namespace STREAMDSL_DETAIL_ISA {

template <Scalar T, const ir::Program* Code>
void fold_line(const OperatorInfo& op, const std::byte* elements, std::int64_t count, std::byte* total) {
  constexpr std::int64_t chains = 4;  // Enough to hide the operator's latency.
  const auto pack_at = [&](std::int64_t item) {
    return load_pack<T, sizeof(T)>(elements + item * std::int64_t{sizeof(T)});
  };
  const T* const values = reinterpret_cast<const T*>(elements);
  ScalarOperator<T, Code> combine_two(op);
  T folded = values[0];
  std::int64_t item = 1;
  if (count >= chains * lanes) {
    PackOperator<T, Code> combine(op);
    Pack<T> running[chains] = {pack_at(0), pack_at(lanes), pack_at(2 * lanes), pack_at(3 * lanes)};
    for (item = chains * lanes; item + chains * lanes <= count; item += chains * lanes) {
#pragma GCC unroll 4
      for (std::int64_t chain = 0; chain < chains; ++chain) {
        running[chain] = combine(running[chain], pack_at(item + chain * lanes));
      }
    }
    for (; item + lanes <= count; item += lanes) {
      running[0] = combine(running[0], pack_at(item));
    }
    T spread[lanes];
    store_pack<T, sizeof(T)>(reinterpret_cast<std::byte*>(spread),
                             combine(combine(running[0], running[1]), combine(running[2], running[3])));
#pragma GCC unroll 16
    for (int lane = lanes - 1; lane > 0; --lane) {
      combine_two(spread[lane / 2], spread[lane / 2], spread[lane]);
    }
    folded = spread[0];
  }
  for (; item < count; ++item) {
    combine_two(folded, folded, values[item]);
  }
  std::memcpy(total, &folded, sizeof folded);
}

// Null unless it would pay.
template <Storable T, const ir::Program* Code, bool Commutes>
constexpr FoldLine line_folder() {
  if constexpr (Commutes && fills_lanes<T>) {
    return &fold_line<T, Code>;
  } else {
    return nullptr;
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
