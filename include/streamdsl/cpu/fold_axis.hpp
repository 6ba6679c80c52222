// One pass of a reduction along an axis. A row here is all the elements at one position on that axis and those before.
#pragma once

#include <cstddef>
#include <cstdint>

#include "streamdsl/backend/axis_fold.hpp"
#include "streamdsl/cpu/inline_operator.hpp"
#include "streamdsl/cpu/reader.hpp"

STREAMDSL_DETAIL_BEGIN_STRICT
namespace streamdsl::detail::cpu {

inline std::int64_t row_width(const Axes& extents, int axis) {
  std::int64_t width = 1;
  while (++axis < extents.rank) {
    width *= extents[axis];
  }
  return width;
}

// Single elements fold in a tree, so their segments can be long without losing accuracy.
inline AxisFold plan_fold(const Axes& extents, int axis, std::int64_t factor) {
  const std::int64_t width = most(1, row_width(extents, axis));
  const std::int64_t length = width == 1 ? tuning::segment_elements
                              : width > tuning::long_row
                                  ? tuning::segment_rows
                                  : least(tuning::segment_rows, tuning::segment_elements / width);
  return {axis, factor, least(factor, length)};
}

// Neighbouring segments of equal length, side by side in memory.
struct Segments {
  const std::byte* elements;
  std::int64_t count;
  std::int64_t rows;
  std::int64_t width;
};

using SerialFold = void (*)(const OperatorInfo& op, const Segments& segments, std::byte* out);

// A thread's scratch memory holds the reader's, a block of the source, and partial results.
class AxisFolder {
 public:
  STREAMDSL_DETAIL_COLD AxisFolder(const Launch& source, const OperatorInfo& op, const AxisFold& fold,
                                   SerialFold fold_serially, std::byte* out)
      : reader_(source),
        op_(op),
        fold_(fold),
        fold_serially_(fold_serially),
        out_(out),
        size_(op.element_size()),
        width_(row_width(source.extents, fold.axis)),
        segment_count_(reader_.count() / width_ / fold.factor * fold.segments()),
        block_(least(reader_.count(),
                     most(elements_in(tuning::block_bytes, size_), has_long_rows() ? 0 : fold.length * width_))),
        block_offset_(reader_.scratch_bytes()),
        partial_offset_(block_offset_ + room_for(block_, size_)) {}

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
      run_packed(op_.kernel->run_native, op_, count, partial, folded, next);
      folded = partial;
    }
    copy_bytes(out_ + (segment * width_ + column) * size_, folded, count * size_);
  }

  void fold_batch(std::int64_t first, std::int64_t count, std::byte* scratch) const {
    const std::int64_t rows = rows_in(first);
    const std::byte* const elements =
        reader_.read(first_row(first) * width_, count * rows * width_, scratch, scratch + block_offset_);
    std::byte* const out = out_ + first * width_ * size_;
    if (width_ < tuning::vector_run && !can_halve(rows)) {
      fold_serially_(op_, {elements, count, rows, width_}, out);
      return;
    }
    for (std::int64_t segment = 0; segment < count; ++segment) {
      fold_segment(elements + segment * rows * width_ * size_, rows, out + segment * width_ * size_, scratch);
    }
  }

  void fold_segment(const std::byte* elements, std::int64_t rows, std::byte* out, std::byte* scratch) const {
    std::byte* const partial = scratch + partial_offset_;
    if (width_ >= tuning::vector_run) {
      const std::byte* folded = elements;
      for (std::int64_t row = 1; row < rows; ++row) {
        run_packed(op_.kernel->run_native, op_, width_, partial, folded, elements + row * width_ * size_);
        folded = partial;
      }
      copy_bytes(out, folded, width_ * size_);
      return;
    }
    for (; can_halve(rows); rows -= rows / 2) {
      halve(partial, elements, rows);
      elements = partial;
    }
    fold_serially_(op_, {elements, 1, rows, width_}, out);
  }

  [[nodiscard]] bool can_halve(std::int64_t rows) const {
    return rows / 2 * width_ >= tuning::vector_run && (op_.commutes() || width_ == 1);
  }

  // Neighbours pair up, or the two halves do if the operator commutes. An odd row lies beyond the last vector written.
  void halve(std::byte* to, const std::byte* from, std::int64_t rows) const {
    static_assert(tuning::vector_run >= tuning::widest_lanes);
    const std::int64_t half = rows / 2 * width_;
    if (op_.commutes()) {
      run_packed(op_.kernel->run_native, op_, half, to, from, from + half * size_);
    } else {
      run_packed(op_.run_on_pairs, op_, half, to, from, from + size_);
    }
    if (rows % 2 != 0) {
      copy_bytes(to + half * size_, from + 2 * half * size_, width_ * size_);
    }
  }

  Reader reader_;
  const OperatorInfo& op_;
  AxisFold fold_;
  SerialFold fold_serially_;
  std::byte* out_;
  std::int64_t size_;
  std::int64_t width_;
  std::int64_t segment_count_;
  std::int64_t block_;
  std::int64_t block_offset_;
  std::int64_t partial_offset_;
};

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, const ir::Program* Code>
void fold_serially(const OperatorInfo& op, const Segments& segments, std::byte* out) {
  ScalarOperator<T, Code> combine(op);
  const std::int64_t width = segments.width;
  const std::int64_t length = segments.rows * width;
  const T* elements = reinterpret_cast<const T*>(segments.elements);
  T* results = reinterpret_cast<T*>(out);
  // The loops below would spend longer starting than folding a pair.
  if constexpr (Scalar<T>) {
    if (length == 2 && width == 1) {
      for (std::int64_t pair = 0, count = segments.count; pair < count; ++pair) {
        combine(results[pair], elements[2 * pair], elements[2 * pair + 1]);
      }
      return;
    }
  }
  for (const T* const end = elements + segments.count * length; elements != end; elements += length) {
    for (std::int64_t column = 0; column < width; ++column) {
      T folded = elements[column];
      for (std::int64_t item = column + width; item < length; item += width) {
        combine(folded, folded, elements[item]);
      }
      *results++ = folded;
    }
  }
}

template <Storable T, const ir::Program* Code>
void fold_axis(const Launch& source, const OperatorInfo& op, const AxisFold& fold, std::uint64_t out) {
  AxisFolder(source, op, fold, &fold_serially<T, Code>, host_pointer<std::byte>(out)).fold();
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail::cpu
STREAMDSL_DETAIL_END_STRICT
