// Cuts rows into blocks, and a block into lines: runs of elements that native code takes side by side.
//
// A long dense row is a block by itself, and its lines are its pieces. Other rows go abreast: line i has element i of
// each of the block's rows. Either way, one line of totals serves beside all the others.
#pragma once

#include "streamdsl/algorithm/along/cpu_copies.hpp"
#include "streamdsl/algorithm/common/cpu_reader.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t lone_row = 64;  // A shorter one does not pay for the last steps of its own fold.
inline constexpr std::int64_t lone_indexed_row = 8;
inline constexpr std::int64_t abreast_bytes = 32768;  // Of a block. Longer lines gain more than a smaller block would.
}  // namespace tuning

struct RowBlock {
  std::int64_t first = 0;
  std::int64_t rows = 0;
  Axes corner;  // Among the axes on which there are several rows.
};

// An elementwise argument, with the rows' axis taken out.
struct LinedStream {
  Region starts;           // The first element of each row.
  std::int64_t step = 0;   // From one element of a row to the next, in bytes.
  bool varies = false;     // Otherwise its lines are all alike.
  bool is_even = false;    // All the starts are equally far apart.
  std::int64_t bytes = 0;  // Of scratch memory, for the lines that cannot be used where they lie.
};

class RowLines {
 public:
  STREAMDSL_DETAIL_COLD RowLines(const Axes& extents, int axis, bool is_dense, std::int64_t bytes, bool has_indices)
      : extents_(extents), axis_(axis), length_(extents[axis]), row_count_(extents.product() / length_) {
    const bool is_last = axis == extents.rank - 1;
    is_abreast_ = !is_dense || (length_ < (has_indices && is_last ? tuning::lone_indexed_row : tuning::lone_row));
    is_in_runs_ = has_indices && (is_abreast_ || !is_last);
    whole_ = length_ / tuning::widest_lanes * tuning::widest_lanes;
    width_ = is_abreast_
                 ? least(row_count_, most(tuning::rows_abreast, elements_in(tuning::abreast_bytes, length_ * bytes)))
                 : least(length_, tuning::row_line);
    count_ = is_abreast_ ? length_ : divide_up(whole_, width_) + (whole_ != length_ ? 1 : 0);
    extents_[axis] = 1;
    starts_ = without_single_axes(Region::dense(0, 1, extents_)).extents;
  }

  [[nodiscard]] bool is_abreast() const { return is_abreast_; }
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t count(const LinedStream& stream) const { return stream.varies ? count_ : 1; }
  [[nodiscard]] std::int64_t block_count() const { return is_abreast_ ? divide_up(row_count_, width_) : row_count_; }
  // For one line.
  [[nodiscard]] std::int64_t room(std::int64_t size) const { return room_for(width_, size); }

  [[nodiscard]] RowBlock block(std::int64_t number) const {
    const std::int64_t first = is_abreast_ ? number * width_ : number;
    return {first, is_abreast_ ? least(width_, row_count_ - first) : 1, position_of(first, starts_)};
  }

  // The last few elements of a row, which do not fill a vector, are a line of their own.
  [[nodiscard]] std::int64_t length(const RowBlock& block, std::int64_t line) const {
    return is_abreast_ ? block.rows : offset(line) == whole_ ? length_ - whole_ : least(width_, whole_ - offset(line));
  }

  // An output that does not vary has one element for each row.
  [[nodiscard]] std::int64_t length(const LinedStream& output, const RowBlock& block, std::int64_t line) const {
    return output.varies ? length(block, line) : block.rows;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD LinedStream cut(const Region& region) const {
    const std::int64_t step = region.strides[axis_] * region.element_size;
    const Region starts = without_single_axes(region);
    bool is_even = true;
    for (int axis = 1; axis < starts_.rank; ++axis) {
      is_even = is_even && starts.strides[axis - 1] == starts.strides[axis] * starts_[axis];
    }
    return {starts, step, step != 0, is_even, (step != 0 ? count_ : 1) * room(region.element_size)};
  }

  // Notes where native code finds each line. An input's are copied there if need be.
  void find(const LinedStream& stream, const RowBlock& block, bool is_input, std::byte* spare,
            std::byte** table) const {
    const std::int64_t size = stream.starts.element_size;
    std::byte* const first = start_of(stream, block);
    const std::int64_t spacing = spacing_in_line(stream, block);
    const bool is_turned = can_turn(stream, block);
    if (is_input && is_turned) {
      transpose_words({spare, room(size)}, {first, spacing}, block.rows, length_);
    }
    for (std::int64_t line = 0; line < count_; ++line) {
      std::byte* const elements = first + offset(line) * stream.step;
      if (line != 0 && !stream.varies) {
        table[line] = table[0];
      } else if (spacing == size && !is_in_runs_ && length(block, line) % tuning::widest_lanes == 0) {
        table[line] = elements;
      } else {
        table[line] = spare + line * room(size);
        if (is_input && spacing == 0) {
          repeat(table[line], elements, size, width_);
        } else if (is_input && !is_turned) {
          move(Direction::from_region, stream, block, line, table[line]);
        }
      }
    }
  }

  // Copies the lines of results to their places, unless they were written there.
  void store(const LinedStream& output, const RowBlock& block, std::byte* const* table) const {
    std::byte* const first = start_of(output, block);
    if (can_turn(output, block)) {
      transpose_words({first, spacing_in_line(output, block)}, {table[0], room(4)}, length_, block.rows);
      return;
    }
    for (std::int64_t line = 0; line < count(output); ++line) {
      if (table[line] != first + offset(line) * output.step) {
        move(Direction::to_region, output, block, line, table[line]);
      }
    }
  }

  // Asks for one line's share of the memory of an output's block, or of an input's next. Rows that go abreast are
  // otherwise fetched in bursts, while nothing is computed. g++ would drop a call that only prefetches.
  STREAMDSL_DETAIL_INLINE void prefetch(const LinedStream& stream, const RowBlock& block, bool is_input,
                                        std::int64_t line) const {
    if (is_abreast_ && stream.step == stream.starts.element_size &&
        spacing_in_line(stream, block) == length_ * stream.step) {
      const std::int64_t share = block.rows * stream.step;
      const std::uint64_t first =
          host_address(start_of(stream, block)) + static_cast<std::uint64_t>(((is_input ? length_ : 0) + line) * share);
      for (std::int64_t offset = 0; offset < share; offset += tuning::cache_line_bytes) {
        __builtin_prefetch(host_pointer<void>(first + static_cast<std::uint64_t>(offset)), 0, 2);
      }
    }
  }

  // Makes a line of the totals of a block's rows.
  void spread(std::byte* totals, std::int64_t size) const {
    if (!is_abreast_) {
      repeat(totals, totals, size, width_);
    }
  }

  // Native code counts its indices along the last axis. This calls `visit(position, run)` for each run that does so.
  template <class Visit>
  void for_each_run(const RowBlock& block, std::int64_t line, std::int64_t count, const Visit& visit) const {
    const int last = extents_.rank - 1;
    Axes row = position_of(block.first, extents_);
    for (std::int64_t done = 0; done < count;) {
      Axes position = row;
      position[axis_] = offset(line) + (is_abreast_ ? 0 : done);
      const std::int64_t run = is_abreast_     ? least(count - done, extents_[last] - row[last])
                               : axis_ == last ? count
                                               : 1;
      visit(position, run);
      done += run;
      if (is_abreast_) {
        next_row(row, extents_);
      }
    }
  }

 private:
  static constexpr std::int64_t uneven = INT64_MAX;

  [[nodiscard]] std::int64_t offset(std::int64_t line) const {
    return is_abreast_ ? line : least(line * width_, whole_);
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Region without_single_axes(const Region& region) const {
    Region kept{region.address, region.element_size, {0, {1}}, {}};
    for (int axis = 0; axis < extents_.rank; ++axis) {
      if (extents_[axis] != 1) {
        kept.strides[kept.extents.rank] = region.strides[axis];
        kept.extents[kept.extents.rank++] = extents_[axis];
      }
    }
    kept.extents.rank += kept.extents.rank == 0 ? 1 : 0;
    return kept;
  }

  static std::byte* start_of(const LinedStream& stream, const RowBlock& block) {
    std::int64_t skipped = 0;
    for (int axis = 0; axis < block.corner.rank; ++axis) {
      skipped += block.corner[axis] * stream.starts.strides[axis];
    }
    return host_pointer<std::byte>(stream.starts.address) + skipped * stream.starts.element_size;
  }

  // The bytes from one element of a line to the next, or `uneven`.
  [[nodiscard]] std::int64_t spacing_in_line(const LinedStream& stream, const RowBlock& block) const {
    const int last = starts_.rank - 1;
    return !is_abreast_ ? stream.step
           : stream.is_even || block.corner[last] + block.rows <= starts_[last]
               ? stream.starts.strides[last] * stream.starts.element_size
               : uneven;
  }

  [[nodiscard]] bool can_turn(const LinedStream& stream, const RowBlock& block) const {
    const std::int64_t spacing = spacing_in_line(stream, block);
    return is_abreast_ && stream.starts.element_size == 4 && stream.step == 4 && least(length_, block.rows) >= 4 &&
           spacing > 4 && spacing != uneven;
  }

  void move(Direction direction, const LinedStream& stream, const RowBlock& block, std::int64_t line,
            std::byte* packed) const {
    const std::int64_t size = stream.starts.element_size;
    const std::int64_t count = length(stream, block, line);
    const auto skipped = static_cast<std::uint64_t>(offset(line) * stream.step);
    if (is_abreast_) {
      Region elements = stream.starts;
      elements.address += skipped;
      stage(direction, elements, block.corner, count, packed);
    } else {
      const Region elements{host_address(start_of(stream, block)) + skipped, size, {1, {count}}, {stream.step / size}};
      stage(direction, elements, {1, {0}}, count, packed);
    }
  }

  Axes extents_;  // With 1 on the rows' axis.
  Axes starts_;
  int axis_;
  std::int64_t length_;
  std::int64_t row_count_;
  bool is_abreast_ = false;
  bool is_in_runs_ = false;  // Then a vector may pass the end of any line.
  std::int64_t whole_ = 0;   // The elements of a row that fill vectors.
  std::int64_t width_ = 0;   // Of the longest line.
  std::int64_t count_ = 0;
};

}  // namespace streamdsl::detail::cpu
