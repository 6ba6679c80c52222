// Shares a sparse product among threads by its pieces. A row belongs to the piece in which it ends.
#pragma once

#include "streamdsl/linalg/cpu_finish.hpp"
#include "streamdsl/linalg/cpu_sparse_loop.hpp"

namespace streamdsl::detail::cpu {

STREAMDSL_DETAIL_ENTRY void multiply_sparse(Backend& /*backend*/, const Launch& finish, const Written& starts,
                                            const Written& columns, const Written& values, const Written& b,
                                            const SparseProduct& product) {
  const int rank = finish.extents.rank;
  const std::int64_t rows = finish.extents[0];
  const std::int64_t width = rank == 1 ? 1 : finish.extents[1];
  const std::int64_t pieces = starts.region.size() - rows - 2;
  const std::int64_t block_width = least(width, tuning::sparse_columns);
  const std::int64_t block_pieces = most(1, least(tuning::sparse_pieces / block_width, pieces / thread_count()));
  const std::int64_t sums_bytes = aligned(block_pieces * sparse_piece * block_width * product.type.sum_bytes());
  const auto* const row_starts = host_pointer<std::int32_t>(starts.region.address);
  const Finisher finisher(finish, product.type.sum_bytes());
  const auto multiply_block = [&](std::int64_t piece, std::int64_t end, std::int64_t column, std::byte* scratch) {
    const std::int64_t first = row_starts[rows + 1 + piece];
    const Axes extents{rank, {row_starts[rows + 1 + end] - first, rank == 1 ? 0 : least(block_width, width - column)}};
    const std::int64_t outer = b.region.strides[1] * b.region.element_size;
    const Lines lines{host_pointer<std::byte>(b.region.address) + column * outer, outer,
                      b.region.strides[0] * b.region.element_size, most(extents[1], 1)};
    product.loop({row_starts + first, extents[0], host_pointer<std::int32_t>(columns.region.address),
                  host_pointer<std::byte>(values.region.address), lines, scratch});
    finisher.run({rank, {first, column}}, Region::dense(host_address(scratch), product.type.sum_bytes(), extents),
                 scratch + sums_bytes);
  };
  const bool is_large = pieces * sparse_piece >= tuning::parallel_terms / 8 / width;
  in_parallel({pieces, is_large, true, block_pieces, sums_bytes + finisher.scratch_bytes()},
              [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                for (std::int64_t column = 0; column < width; column += block_width) {
                  for (std::int64_t piece = first; piece < last; piece += block_pieces) {
                    multiply_block(piece, least(piece + block_pieces, last), column, scratch);
                  }
                }
              });
}

}  // namespace streamdsl::detail::cpu
