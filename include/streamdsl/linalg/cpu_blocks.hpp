// The blocks of a product that the CPU's loops compute, and the plain form of those loops.
#pragma once

#include "streamdsl/linalg/product.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t tile_rows = 6;         // Of the results that stay in registers.
inline constexpr std::int64_t slab_bytes = 1024;     // Of each row of a, packed at once.
inline constexpr std::int64_t block_columns = 256;   // Of real numbers. A slab of b then fits the second cache.
inline constexpr std::int64_t block_rows = 384;      // Which share that slab.
inline constexpr std::int64_t block_results = 8192;  // Of small matrices, or of a product with a vector.
inline constexpr std::int64_t least_tiled = 64;      // Results of one matrix.
inline constexpr std::int64_t parallel_terms = 1 << 18;
inline constexpr std::int64_t split_depth = 4096;       // At least, of a share of the inner axis,
inline constexpr std::int64_t split_results = 1 << 20;  // while all shares have no more results than this.
inline constexpr std::int64_t most_splits = 32;
inline constexpr std::int64_t sparse_pieces = 128;  // In a block of one column.
inline constexpr std::int64_t sparse_columns = 32;
inline constexpr std::int64_t sparse_entries_ahead = 8;
}  // namespace tuning

// Strides are in bytes.
struct Lines {
  const std::byte* first;
  std::int64_t outer;
  std::int64_t inner;
  std::int64_t count;
};

// The sum for line i of a and line j of b goes to element `i * pitch + j` of `sums`.
struct Block {
  Lines a;
  Lines b;
  std::int64_t depth;
  std::byte* sums;
  std::int64_t pitch;
  std::byte* scratch;
};

inline constexpr std::int64_t block_scratch_bytes =
    (tuning::block_columns + 2 * tuning::tile_rows) * tuning::slab_bytes;

struct DenseLoops {
  using Loop = void (*)(const Block&);

  Loop plainly;
  Loop by_tiles;   // It writes whole tiles,
  Loop by_vector;  // and this takes one line of b, and a pitch of 1.
  std::int64_t tile_columns;
};

STREAMDSL_DETAIL_BEGIN_STRICT

// A sum of products. Integers wrap.
template <Factor T>
struct Total {
  using Part = typename PartsOf<T>::Part;
  using Real = std::conditional_t<std::integral<T>, std::uint32_t, Widened<Part>>;
  static constexpr int count = PartsOf<T>::count;

  Real parts[count] = {};

  STREAMDSL_DETAIL_INLINE static Real part_at(const std::byte* element, int part = 0) {
    Part value;
    __builtin_memcpy(&value, element + part * int{sizeof value}, sizeof value);
    return static_cast<Real>(static_cast<ProductOf<Part>>(value));
  }

  STREAMDSL_DETAIL_INLINE void add(const std::byte* a, const std::byte* b) {
    if constexpr (count == 1) {
      parts[0] += part_at(a) * part_at(b);
    } else {
      parts[0] += part_at(a) * part_at(b) - part_at(a, 1) * part_at(b, 1);
      parts[1] += part_at(a) * part_at(b, 1) + part_at(a, 1) * part_at(b);
    }
  }
};

template <Factor T>
void multiply_plainly(const Block& block) {
  const Lines a = block.a;
  const Lines b = block.b;
  for (std::int64_t row = 0; row < a.count; ++row) {
    for (std::int64_t column = 0; column < b.count; ++column) {
      Total<T> total;
      for (std::int64_t k = 0; k < block.depth; ++k) {
        total.add(a.first + row * a.outer + k * a.inner, b.first + column * b.outer + k * b.inner);
      }
      __builtin_memcpy(block.sums + (row * block.pitch + column) * std::int64_t{sizeof total}, &total, sizeof total);
    }
  }
}

STREAMDSL_DETAIL_END_STRICT

}  // namespace streamdsl::detail::cpu
