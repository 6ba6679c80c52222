// The loop of a reduction that has the operator inlined.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {

// Folds one or more elements with an operator that commutes. It reads none past the last, and the total may be the
// first.
using FoldLine = void (*)(const OperatorInfo& op, const std::byte* elements, std::int64_t count, std::byte* total);

inline constexpr std::int64_t fold_chains = 4;  // Running results, which are enough to hide an operator's latency.

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Scalar T>
struct Chains {
  Pack<T> at[fold_chains];
};

template <Scalar T, const ir::Program* Code>
STREAMDSL_DETAIL_INLINE T join_chains(const OperatorInfo& op, const Chains<T>& running) {
  PackOperator<T, Code> combine(op);
  ScalarOperator<T, Code> combine_two(op);
  T spread[lanes];
  store_pack<T, sizeof(T)>(reinterpret_cast<std::byte*>(spread),
                           combine(combine(running.at[0], running.at[1]), combine(running.at[2], running.at[3])));
#pragma GCC unroll 16
  for (int lane = lanes - 1; lane > 0; --lane) {
    combine_two(spread[lane / 2], spread[lane / 2], spread[lane]);
  }
  return spread[0];
}

template <Scalar T, const ir::Program* Code>
void fold_line(const OperatorInfo& op, const std::byte* elements, std::int64_t count, std::byte* total) {
  constexpr std::int64_t size = sizeof(T);
  const auto pack_at = [&](std::int64_t item) { return load_pack<T, size>(elements + item * size); };
  const T* const values = reinterpret_cast<const T*>(elements);
  T folded = values[0];
  std::int64_t item = 1;
  if (count >= fold_chains * lanes) {
    PackOperator<T, Code> combine(op);
    Chains<T> running{{pack_at(0), pack_at(lanes), pack_at(2 * lanes), pack_at(3 * lanes)}};
    for (item = fold_chains * lanes; item + fold_chains * lanes <= count; item += fold_chains * lanes) {
      prefetch_beyond<fold_chains * lanes * size>(elements + item * size);
#pragma GCC unroll 4
      for (std::int64_t chain = 0; chain < fold_chains; ++chain) {
        running.at[chain] = combine(running.at[chain], pack_at(item + chain * lanes));
      }
    }
    for (; item + lanes <= count; item += lanes) {
      running.at[0] = combine(running.at[0], pack_at(item));
    }
    folded = join_chains<T, Code>(op, running);
  }
  for (ScalarOperator<T, Code> combine(op); item < count; ++item) {
    combine(folded, folded, values[item]);
  }
  std::memcpy(total, &folded, sizeof folded);
}

STREAMDSL_DETAIL_END_NATIVE

// Null unless it would pay, and can run.
template <Storable T, class Operator>
FoldLine line_folder() {
  if constexpr (commutes_on<Operator, T> && fills_lanes<T>) {
    return native_or<&fold_line<T, BoundOperator<T, Operator>::code>, nullptr>();
  } else {
    return nullptr;
  }
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
