// The loop that multiplies rows of a sparse matrix.
#pragma once

#include "streamdsl/linalg/cpu_blocks.hpp"
#include "streamdsl/native/isa.hpp"
#include "streamdsl/runtime/cpu/tuning.hpp"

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

STREAMDSL_DETAIL_INLINE void prefetch_at(const void* base, std::int64_t offset) {
  __builtin_prefetch(host_pointer<void>(host_address(base) + static_cast<std::uint64_t>(offset)));
}

template <Factor T>
[[gnu::noinline]] void multiply_rows_by_vector(const SparseRows block) {
  constexpr std::int64_t size = sizeof(T);
  std::int64_t entry = block.starts[0];
  for (std::int64_t row = 0; row < block.rows; ++row) {
    prefetch_at(block.values, entry * size + std::int64_t{tuning::prefetch_bytes});
    prefetch_at(block.columns + entry, tuning::prefetch_bytes / 2);
    Total<T> total;
    for (const std::int64_t end = block.starts[row + 1]; entry < end; ++entry) {
      total.add(block.values + entry * size, block.b.first + block.columns[entry] * block.b.inner);
    }
    reinterpret_cast<Total<T>*>(block.sums)[row] = total;
  }
}

// Each entry adds a whole row of b, which is fetched some entries ahead.
template <Factor T>
void multiply_rows(const SparseRows& given) {
  constexpr std::int64_t size = sizeof(T);
  constexpr std::int64_t abreast = 8;
  const SparseRows block = given;
  if (block.b.count == 1) {
    multiply_rows_by_vector<T>(block);
    return;
  }
  const std::int64_t whole = block.b.outer == size ? block.b.count / abreast * abreast : 0;
  const std::int64_t last = block.starts[block.rows] - 1;
  for (std::int64_t row = 0; row < block.rows; ++row) {
    Total<T> totals[tuning::sparse_columns];
    for (std::int64_t entry = block.starts[row]; entry < block.starts[row + 1]; ++entry) {
      const std::byte* const factors = block.b.first + block.columns[entry] * block.b.inner;
      const std::int64_t later = block.columns[least(entry + tuning::sparse_entries_ahead, last)] * block.b.inner;
      std::int64_t line = 0;
      for (; line < whole; line += abreast) {
        prefetch_at(block.b.first, later + line * size);
#pragma GCC unroll 8
        for (std::int64_t item = 0; item < abreast; ++item) {
          totals[line + item].add(block.values + entry * size, factors + (line + item) * size);
        }
      }
      for (; line < block.b.count; ++line) {
        totals[line].add(block.values + entry * size, factors + line * block.b.outer);
      }
    }
    __builtin_memcpy(block.sums + row * block.b.count * std::int64_t{sizeof totals[0]}, totals,
                     static_cast<std::size_t>(block.b.count) * sizeof totals[0]);
  }
}

STREAMDSL_DETAIL_END_STRICT
}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
