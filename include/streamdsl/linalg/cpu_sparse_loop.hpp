// The loop that multiplies rows of a sparse matrix.
#pragma once

#include "streamdsl/linalg/cpu_blocks.hpp"
#include "streamdsl/native/isa.hpp"

namespace streamdsl::detail::cpu {

// The sums lie side by side, with one for each line of b in each row.
struct SparseRows {
  const std::int32_t* starts;
  std::int64_t rows;
  const std::int32_t* columns;
  const std::byte* values;
  Lines b;
  std::byte* sums;
};

inline namespace STREAMDSL_DETAIL_ISA {
STREAMDSL_DETAIL_BEGIN_STRICT

// One row, by `Count` neighbouring lines of b.
template <Factor T, int Count>
STREAMDSL_DETAIL_INLINE void multiply_row(const SparseRows& block, std::int64_t row, std::int64_t line) {
  constexpr std::int64_t size = sizeof(T);
  const std::byte* const first = block.b.first + line * block.b.outer;
  Total<T> totals[Count];
  for (std::int64_t entry = block.starts[row]; entry < block.starts[row + 1]; ++entry) {
    const std::byte* const factors = first + block.columns[entry] * block.b.inner;
#pragma GCC unroll 8
    for (int item = 0; item < Count; ++item) {
      totals[item].add(block.values + entry * size, factors + item * size);
    }
  }
  __builtin_memcpy(block.sums + (row * block.b.count + line) * std::int64_t{sizeof(Total<T>)}, totals, sizeof totals);
}

template <Factor T>
void multiply_rows(const SparseRows& given) {
  const SparseRows block = given;
  if (block.b.count == 1) {
    for (std::int64_t row = 0; row < block.rows; ++row) {
      multiply_row<T, 1>(block, row, 0);
    }
    return;
  }
  for (std::int64_t row = 0; row < block.rows; ++row) {
    std::int64_t line = 0;
    for (; block.b.outer == sizeof(T) && line + 8 <= block.b.count; line += 8) {
      multiply_row<T, 8>(block, row, line);
    }
    for (; line < block.b.count; ++line) {
      multiply_row<T, 1>(block, row, line);
    }
  }
}

STREAMDSL_DETAIL_END_STRICT
}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
