// The loop of a scan of columns, which has the operator inlined.
#pragma once

#include "streamdsl/algorithm/scan_along/columns.hpp"
#include "streamdsl/native/inline_operator.hpp"

namespace streamdsl::detail::cpu {

// Combines elements side by side, from the first on. `left` may lie `lag` elements before `to`.
using CombineRows = void (*)(const OperatorInfo& op, std::byte* to, const std::byte* left, const std::byte* right,
                             std::int64_t count, std::int64_t lag);

void scan_columns_with(CombineRows combine, Backend& backend, const Launch& source, const OperatorInfo& op,
                       const Region& out, const Columns& columns);

STREAMDSL_DETAIL_COLD inline void combine_rows_slowly(const OperatorInfo& op, std::byte* to, const std::byte* left,
                                                      const std::byte* right, std::int64_t count,
                                                      std::int64_t /*lag*/) {
  for (std::int64_t offset = 0; offset < count * op.element_size(); offset += op.element_size()) {
    interpret_operator(op, to + offset, left + offset, right + offset);
  }
}

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_NATIVE

template <Storable T, const ir::Program* Code>
void combine_rows(const OperatorInfo& op, std::byte* to, const std::byte* left, const std::byte* right,
                  std::int64_t count, [[maybe_unused]] std::int64_t lag) {
  constexpr std::int64_t size = sizeof(T);
  std::int64_t item = 0;
  if constexpr (fills_lanes<T>) {
    PackOperator<T, Code> combine(op);
    for (; lag >= lanes && item + lanes <= count; item += lanes) {
      const std::int64_t offset = item * size;
      store_pack<T, size>(to + offset, combine(load_pack<T, size>(left + offset), load_pack<T, size>(right + offset)));
    }
  }
  ScalarOperator<T, Code> combine(op);
  for (; item < count; ++item) {
    combine(reinterpret_cast<T*>(to)[item], reinterpret_cast<const T*>(left)[item],
            reinterpret_cast<const T*>(right)[item]);
  }
}

STREAMDSL_DETAIL_END_NATIVE

template <Storable T, const ir::Program* Code>
void scan_columns(Backend& backend, const Launch& source, const OperatorInfo& op, const Written& out, Columns columns) {
  scan_columns_with(native_or<&combine_rows<T, Code>, &combine_rows_slowly>(), backend, source, op, out.region,
                    columns);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
