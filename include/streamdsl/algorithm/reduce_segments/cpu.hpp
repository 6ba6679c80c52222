// Folds segments in tiles of equal work. As in shaders/reduce_segments.glsl, a tile is a stretch of the sequence in
// which bound j has the place j + bounds[j] among the elements.
#pragma once

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/reduce_segments/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t segment_tile_bytes = 65536;
inline constexpr std::int64_t few_to_fold = 48;  // More are folded in pairs, which is faster and more accurate.
}  // namespace tuning

class SegmentReducer {
 public:
  STREAMDSL_DETAIL_COLD SegmentReducer(FoldFew fold_few, const Launch& source, const OperatorInfo& op,
                                       const Region& out, const Region& bounds)
      : fold_few_(fold_few),
        reader_(source),
        op_(op),
        out_(host_pointer<std::byte>(out.address)),
        bounds_(host_pointer<std::int32_t>(bounds.address)),
        bound_count_(bounds.size()) {}

  STREAMDSL_DETAIL_COLD void reduce() const {
    const bool parallel = reader_.is_worth_threads() || threads_for(bound_count_) > 1;
    const std::int64_t room = room_for(least(tile_, reader_.count()), size_);
    const Schedule schedule{tiles_, parallel, true, 1, reader_.scratch_bytes() + 2 * room};
    in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      for (std::int64_t number = first; number < last; ++number) {
        fold_tile(number, scratch, scratch + reader_.scratch_bytes(), scratch + reader_.scratch_bytes() + room);
      }
    });
    const Scratch pieces(room_for(tiles_, size_));
    for (std::int64_t number = 1; number < tiles_; ++number) {
      finish(number, pieces.data());
    }
  }

 private:
  [[nodiscard]] std::int64_t bounds_before(std::int64_t number) const {
    std::int64_t low = 0;
    for (std::int64_t high = bound_count_; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      middle + bounds_[middle] < number* tile_ ? low = middle + 1 : high = middle;
    }
    return low;
  }

  // `spare` has room_for the elements, and may be where they lie.
  void fold(std::byte* total, const void* init, const std::byte* elements, std::int64_t count, std::byte* spare) const {
    if (count > tuning::few_to_fold) {
      copy_bytes(spare, elements, count * size_);
      for (elements = spare; count > tuning::few_to_fold / 2; count = (count + 1) / 2) {
        halve(op_, spare, count);
      }
    }
    fold_few_(op_, total, init, elements, count);
  }

  // A segment that began in an earlier tile is left for `finish`, with the fold of its piece of this one.
  void fold_tile(std::int64_t number, std::byte* scratch, std::byte* block, std::byte* spare) const {
    const std::int64_t low = bounds_before(number);
    const std::int64_t high = bounds_before(number + 1);
    const std::int64_t first = number * tile_ - low;
    const std::int64_t last = least(reader_.count(), (number + 1) * tile_ - high);
    if (high == 0 || low == bound_count_) {
      return;
    }
    const std::byte* const elements = first < last ? reader_.read(first, last - first, scratch, block) : block;
    for (std::int64_t segment = most(low, 1) - 1; segment < least(high, bound_count_ - 1); ++segment) {
      const bool ends_here = segment + 1 < high;
      const std::int64_t begin = most(bounds_[segment], first);
      const std::int64_t count = (ends_here ? bounds_[segment + 1] : last) - begin;
      const void* const init = ends_here && bounds_[segment] >= first ? op_.init : nullptr;
      if (count != 0 || init != nullptr) {
        fold(ends_here ? out_ + segment * size_ : tails_.data() + number * size_, init,
             elements + (begin - first) * size_, count, spare);
      }
    }
  }

  void finish(std::int64_t number, std::byte* pieces) const {
    const std::int64_t low = bounds_before(number);
    const std::int64_t first = number * tile_ - low;
    if (low == 0 || low == bound_count_ || bounds_[low - 1] == first || low + bounds_[low] >= (number + 1) * tile_) {
      return;
    }
    std::byte* const total = out_ + (low - 1) * size_;
    const std::int64_t tails = number - (low + bounds_[low - 1]) / tile_;
    copy_bytes(pieces, tails_.data() + (number - tails) * size_, tails * size_);
    copy_bytes(pieces + tails * size_, total, size_);
    fold(total, op_.init, pieces, tails + (bounds_[low] != first ? 1 : 0), pieces);
  }

  FoldFew fold_few_;
  Reader reader_;
  const OperatorInfo& op_;
  std::byte* out_;
  const std::int32_t* bounds_;
  std::int64_t bound_count_;
  std::int64_t size_ = op_.element_size();
  std::int64_t tile_ = elements_in(tuning::segment_tile_bytes, size_);
  std::int64_t tiles_ = divide_up(reader_.count() + bound_count_, tile_);
  Scratch tails_{tiles_ * size_};
};

STREAMDSL_DETAIL_ENTRY void reduce_segments_with(FoldFew fold_few, const Launch& source, const OperatorInfo& op,
                                                 const Region& out, const Region& bounds) {
  SegmentReducer(fold_few, source, op, out, bounds).reduce();
}

}  // namespace streamdsl::detail::cpu
