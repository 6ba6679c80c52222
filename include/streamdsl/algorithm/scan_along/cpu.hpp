// Scans columns a patch at a time: one piece of each of some neighbouring columns, which fits the cache.
#pragma once

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/scan_along/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t patch_row_bytes = 2048;
inline constexpr std::int64_t patch_rows = 64;
inline constexpr std::int64_t most_patch_rows = 512;  // In a thin patch. Floats add up in turn along it.
}  // namespace tuning

class ColumnScanner {
 public:
  ColumnScanner(CombineRows combine, const OperatorInfo& op) : combine_(combine), op_(op) {}

  [[nodiscard]] std::int64_t piece_length(const Axes& extents, int axis) const {
    const std::int64_t rows = tuning::patch_rows * widest_ / least(widest_, elements_after(extents, axis));
    return least(extents[axis], least(rows, tuning::most_patch_rows));
  }

  STREAMDSL_DETAIL_COLD void run(const ColumnPass& pass) const {
    const Reader reader(pass.source);
    const std::int64_t length = pass.source.extents[pass.columns.axis];
    const std::int64_t row = elements_after(pass.source.extents, pass.columns.axis);
    const std::int64_t pieces = divide_up(length, pass.piece_length);
    const std::int64_t strips = divide_up(row, widest_);
    const std::int64_t room = room_for((pass.piece_length + 1) * least(row, widest_), size_);
    const Schedule schedule{reader.count() / length / row * pieces * strips, reader.is_worth_threads(), false, 1,
                            reader.scratch_bytes() + 2 * room};
    in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      std::byte* const local = scratch + reader.scratch_bytes();
      for (std::int64_t number = first; number < last; ++number) {
        const std::int64_t band = number / strips;
        const std::int64_t column = number % strips * widest_;
        const std::int64_t skipped = band % pieces * pass.piece_length;
        const Patch patch{(band / pieces * length + skipped) * row + column, band * row + column,
                          least(pass.piece_length, length - skipped), least(widest_, row - column), row};
        scan_patch(reader, patch, scratch, local);
        store(pass, patch, local, local + room);
      }
    });
  }

 private:
  struct Patch {
    std::int64_t first;
    std::int64_t first_piece;
    std::int64_t rows;
    std::int64_t width;
    std::int64_t row;  // The length of the source's.
  };

  // Rows with no gaps between them move as one.
  static std::int64_t rows_at_once(const Patch& patch) { return patch.width == patch.row ? patch.rows : 1; }

  void scan_patch(const Reader& reader, const Patch& patch, std::byte* scratch, std::byte* local) const {
    const std::int64_t bytes = patch.width * size_;
    for (std::int64_t row = 0; row < patch.rows; row += rows_at_once(patch)) {
      reader.evaluate(patch.first + row * patch.row, rows_at_once(patch) * patch.width, scratch, local + row * bytes);
    }
    combine_(op_, local + bytes, local, local + bytes, (patch.rows - 1) * patch.width, patch.width);
  }

  // Repeats the first `filled` bytes.
  static void repeat(std::byte* to, std::int64_t filled, std::int64_t bytes) {
    for (; filled < bytes; filled *= 2) {
      copy_bytes(to + filled, to, least(filled, bytes - filled));
    }
  }

  void store(const ColumnPass& pass, const Patch& patch, const std::byte* local, std::byte* starts) const {
    const std::int64_t bytes = patch.width * size_;
    auto* const pieces = host_pointer<std::byte>(pass.pieces.region.address);
    if (pass.out == nullptr) {
      copy_bytes(pieces + patch.first_piece * size_, local + (patch.rows - 1) * bytes, bytes);
      return;
    }
    const std::int64_t given = pieces != nullptr ? bytes : size_;
    copy_bytes(starts, pieces != nullptr ? pieces + patch.first_piece * size_ : op_.init, given);
    repeat(starts, given, rows_at_once(patch) * bytes);
    std::byte* const out = host_pointer<std::byte>(pass.out->address) + patch.first * size_;
    const std::int64_t shift = pass.columns.inclusive ? 0 : 1;
    copy_bytes(out, starts, shift * bytes);
    for (std::int64_t row = shift; row < patch.rows; row += rows_at_once(patch)) {
      const std::int64_t count = least(rows_at_once(patch), patch.rows - row) * patch.width;
      combine_(op_, out + row * patch.row * size_, starts, local + (row - shift) * bytes, count, count);
    }
  }

  CombineRows combine_;
  const OperatorInfo& op_;
  std::int64_t size_ = op_.element_size();
  std::int64_t widest_ = most(1, tuning::patch_row_bytes / size_);
};

STREAMDSL_DETAIL_ENTRY void scan_columns_with(CombineRows combine, Backend& backend, const Launch& source,
                                              const OperatorInfo& op, const Region& out, const Columns& columns) {
  scan_in_pieces(backend, ColumnScanner(combine, op), source, out, columns);
}

}  // namespace streamdsl::detail::cpu
