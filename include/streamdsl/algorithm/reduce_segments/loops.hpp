// The loop that folds a short segment, which has the operator inlined.
#pragma once

#include "streamdsl/backend/primitive.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {

// Folds a few elements, after the initial value unless that is null.
using FoldFew = void (*)(const OperatorInfo& op, std::byte* total, const void* init, const std::byte* elements,
                         std::int64_t count);

void reduce_segments_with(FoldFew fold_few, const Launch& source, const OperatorInfo& op, const Region& out,
                          const Region& bounds);

STREAMDSL_DETAIL_COLD inline void fold_few_slowly(const OperatorInfo& op, std::byte* total, const void* init,
                                                  const std::byte* elements, std::int64_t count) {
  std::memmove(total, init != nullptr ? init : elements, static_cast<std::size_t>(op.element_size()));
  for (std::int64_t item = init != nullptr ? 0 : 1; item < count; ++item) {
    interpret_operator(op, total, total, elements + item * op.element_size());
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Storable T, const ir::Program* Code>
void fold_few(const OperatorInfo& op, std::byte* total, const void* init, const std::byte* elements,
              std::int64_t count) {
  ScalarOperator<T, Code> combine(op);
  const T* const from = reinterpret_cast<const T*>(elements);
  T running = init != nullptr ? *static_cast<const T*>(init) : from[0];
  for (std::int64_t item = init != nullptr ? 0 : 1; item < count; ++item) {
    combine(running, running, from[item]);
  }
  *reinterpret_cast<T*>(total) = running;
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code>
void reduce_segments(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Written& out,
                     const Written& bounds) {
  reduce_segments_with(native_or<&fold_few<T, Code>, &fold_few_slowly>(), source, op, out.region, bounds.region);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
