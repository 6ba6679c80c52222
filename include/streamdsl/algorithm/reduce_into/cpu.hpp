// One pass of a reduction along an axis. A row here is all the elements at one position on that axis and those before.
#pragma once

#include "streamdsl/algorithm/reduce/cpu.hpp"
#include "streamdsl/algorithm/reduce_into/loops.hpp"
#include "streamdsl/algorithm/reduce_into/passes.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t segment_elements = 4096;  // In a segment of short rows, which is read at once.
inline constexpr std::int64_t segment_rows = 256;       // Rounding errors grow with the rows that add up in turn.
inline constexpr std::int64_t long_row = 512;           // Longer rows are read one at a time.
inline constexpr std::int64_t vector_run = 32;          // Fewer elements do not pay for a call of vector code.
}  // namespace tuning

// Single elements fold in many chains or in a tree, so their segments can be long without losing accuracy.
inline AxisFold plan_fold(const Axes& extents, int axis, std::int64_t factor) {
  const std::int64_t width = most(1, row_width(extents, axis));
  const std::int64_t length = width == 1 ? tuning::segment_elements
                              : width > tuning::long_row
                                  ? tuning::segment_rows
                                  : least(tuning::segment_rows, tuning::segment_elements / width);
  return {axis, factor, least(factor, length)};
}

// A thread's scratch memory holds the reader's, a block of the source, and partial results.
class AxisFolder {
 public:
  STREAMDSL_DETAIL_COLD AxisFolder(const Launch& source, const OperatorInfo& op, const AxisFold& fold,
                                   const AxisLoops& loops, const void* init, std::byte* out)
      : reader_(source),
        op_(op),
        fold_(fold),
        loops_(loops),
        init_(init),
        out_(out),
        width_(row_width(source.extents, fold.axis)) {}

  STREAMDSL_DETAIL_COLD void fold() const {
    const std::int64_t strips = has_long_rows() ? divide_up(width_, block_) : 1;
    const std::int64_t batch = has_long_rows() || fold_.segments() > 1 ? 1 : block_ / (fold_.length * width_);
    const Schedule schedule{segment_count_ * strips, reader_.is_worth_threads(), false, batch,
                            partial_offset_ + room_for(block_, size_)};
    in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      for (; first < last; first += batch) {
        if (has_long_rows()) {
          fold_strip(first / strips, first % strips * block_, scratch);
        } else {
          fold_batch(first, least(batch, last - first), scratch);
        }
      }
    });
  }

 private:
  [[nodiscard]] bool has_long_rows() const { return width_ > tuning::long_row; }

  [[nodiscard]] std::int64_t first_row(std::int64_t segment) const {
    return segment / fold_.segments() * fold_.factor + segment % fold_.segments() * fold_.length;
  }

  [[nodiscard]] std::int64_t rows_in(std::int64_t segment) const {
    return least(fold_.length, fold_.factor - segment % fold_.segments() * fold_.length);
  }

  // Folds the columns of one segment that fit in a block, from `column` on.
  void fold_strip(std::int64_t segment, std::int64_t column, std::byte* scratch) const {
    std::byte* const partial = scratch + partial_offset_;
    const std::int64_t count = least(block_, width_ - column);
    const std::int64_t first = first_row(segment) * width_ + column;
    const std::byte* folded = reader_.read(first, count, scratch, partial);
    for (std::int64_t row = 1, rows = rows_in(segment); row < rows; ++row) {
      const std::byte* const next = reader_.read(first + row * width_, count, scratch, scratch + block_offset_);
      run_packed(op_, count, partial, folded, next);
      folded = partial;
    }
    std::byte* const out = out_ + (segment * width_ + column) * size_;
    copy_bytes(out, folded, count * size_);
    prepend_init(out, count);
  }

  void prepend_init(std::byte* results, std::int64_t count) const {
    if (init_ != nullptr) {
      loops_.combine_each(op_, results, init_, results, count);
    }
  }

  void fold_batch(std::int64_t first, std::int64_t count, std::byte* scratch) const {
    const std::int64_t rows = rows_in(first);
    const std::byte* const elements =
        reader_.read(first_row(first) * width_, count * rows * width_, scratch, scratch + block_offset_);
    std::byte* const out = out_ + first * width_ * size_;
    if (width_ < tuning::vector_run && !can_halve(rows)) {
      loops_.fold_serially(op_, {elements, count, rows, width_}, out);
    } else {
      for (std::int64_t segment = 0; segment < count; ++segment) {
        fold_segment(elements + segment * rows * width_ * size_, rows, out + segment * width_ * size_, scratch);
      }
    }
    prepend_init(out, count * width_);
  }

  void fold_segment(const std::byte* elements, std::int64_t rows, std::byte* out, std::byte* scratch) const {
    std::byte* const partial = scratch + partial_offset_;
    if (width_ == 1 && loops_.fold_line != nullptr) {
      loops_.fold_line(op_, elements, rows, out);
      return;
    }
    if (width_ >= tuning::vector_run) {
      const std::byte* folded = elements;
      for (std::int64_t row = 1; row < rows; ++row) {
        run_packed(op_, width_, partial, folded, elements + row * width_ * size_);
        folded = partial;
      }
      copy_bytes(out, folded, width_ * size_);
      return;
    }
    for (; can_halve(rows); rows -= rows / 2) {
      halve(partial, elements, rows);
      elements = partial;
    }
    loops_.fold_serially(op_, {elements, 1, rows, width_}, out);
  }

  [[nodiscard]] bool can_halve(std::int64_t rows) const {
    return rows / 2 * width_ >= tuning::vector_run && (op_.commutes() || width_ == 1);
  }

  // Neighbours pair up, or the two halves do if the operator commutes. An odd row lies beyond the last vector written.
  void halve(std::byte* to, const std::byte* from, std::int64_t rows) const {
    static_assert(tuning::vector_run >= tuning::widest_lanes);
    const std::int64_t half = rows / 2 * width_;
    if (op_.commutes()) {
      run_packed(op_, half, to, from, from + half * size_);
    } else {
      run_on_pairs(op_, half, to, from);
    }
    if (rows % 2 != 0) {
      copy_bytes(to + half * size_, from + 2 * half * size_, width_ * size_);
    }
  }

  Reader reader_;
  const OperatorInfo& op_;
  AxisFold fold_;
  AxisLoops loops_;
  const void* init_;
  std::byte* out_;
  std::int64_t width_;
  std::int64_t size_ = op_.element_size();
  std::int64_t segment_count_ = reader_.count() / width_ / fold_.factor * fold_.segments();
  std::int64_t block_ =
      least(reader_.count(), most(elements_in(tuning::block_bytes, size_), has_long_rows() ? 0 : fold_.length* width_));
  std::int64_t block_offset_ = reader_.scratch_bytes();
  std::int64_t partial_offset_ = block_offset_ + room_for(block_, size_);
};

STREAMDSL_DETAIL_ENTRY void reduce_blocks_with(const AxisLoops& loops, Backend& backend, const Launch& source,
                                               const OperatorInfo& op, const Written& out, const KernelInfo* copy) {
  fold_in_passes(backend, source, out.region, copy, plan_fold,
                 [&](const Launch& from, const AxisFold& pass, bool is_last, std::uint64_t to) {
                   AxisFolder(from, op, pass, loops, is_last ? op.init : nullptr, host_pointer<std::byte>(to)).fold();
                 });
}

STREAMDSL_DETAIL_ENTRY void reduce_to_one_with(FoldLine fold_line, const Launch& source, const OperatorInfo& op,
                                               const Written& out) {
  void* const total = host_pointer<void>(out.region.address);
  Reducer(source, op, {fold_line, nullptr}).reduce(total);
  if (op.init != nullptr) {
    combine_one(op, total, op.init, total);
  }
}

}  // namespace streamdsl::detail::cpu
