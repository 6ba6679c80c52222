// Folds a source into one value. The tiles are fixed, so the number of threads does not change how floats round.
#pragma once

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/reduce/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t fold_tile = 1 << 16;  // The elements behind one partial result.
inline constexpr std::int64_t fold_block_bytes = 8192;
}  // namespace tuning

// The source is evaluated a block at a time into the L1 cache, and the operator's native code folds it from there.
class Reducer {
 public:
  STREAMDSL_DETAIL_COLD Reducer(const Launch& source, const OperatorInfo& op, const ReduceLoops& loops)
      : reader_(source), op_(op), loops_(loops) {}

  STREAMDSL_DETAIL_COLD void reduce(void* result) const {
    const std::int64_t count = reader_.count();
    const std::int64_t tiles = divide_up(count, tuning::fold_tile);
    const Scratch partials(room_for(tiles, size_));
    const std::int64_t scratch_bytes =
        reader_.scratch_bytes() + 2 * block_bytes_ + room_for(tuning::fold_tile / block_, size_);
    in_parallel({tiles, true, false, 1, scratch_bytes}, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      for (std::int64_t tile = first; tile < last; ++tile) {
        const std::int64_t begin = tile * tuning::fold_tile;
        fold_tile(partials.data() + tile * size_, begin, least(count, begin + tuning::fold_tile), scratch);
      }
    });
    fold_to(result, partials.data(), tiles);
  }

 private:
  // It uses up the elements.
  STREAMDSL_DETAIL_COLD void fold_to(void* total, std::byte* elements, std::int64_t count) const {
    for (; count > 1; count = (count + 1) / 2) {
      halve(op_, elements, count);
    }
    copy_bytes(total, elements, size_);
  }

  void fold_block(std::byte* total, std::int64_t first, std::int64_t count, std::byte* scratch,
                  std::byte* block) const {
    if (loops_.fold_source != nullptr && count == block_ && reader_.runner().is_one_piece()) {
      loops_.fold_source(op_, reader_.runner().call_for(first, count, scratch), total);
    } else {
      loops_.fold_line(op_, reader_.read_exactly(first, count, scratch, block), count, total);
    }
  }

  // Each block is folded by itself. But with no loop for that, whole blocks of a commuting operator gather lane by
  // lane.
  STREAMDSL_DETAIL_COLD void fold_tile(void* total, std::int64_t first, std::int64_t last, std::byte* scratch) const {
    std::byte* const block = scratch + reader_.scratch_bytes();
    std::byte* const running = block + block_bytes_;
    std::byte* const totals = running + block_bytes_;
    std::int64_t total_count = 0;
    if (loops_.fold_line != nullptr) {
      for (; first < last; first += block_) {
        fold_block(totals + size_ * total_count++, first, least(block_, last - first), scratch, block);
      }
    } else if (op_.commutes() && last - first >= block_) {
      reader_.evaluate(first, block_, scratch, running);
      for (first += block_; last - first >= block_; first += block_) {
        const std::byte* const next = reader_.read_exactly(first, block_, scratch, block);
        run_packed(op_, block_, running, running, next);
      }
      fold_to(totals + size_ * total_count++, running, block_);
    }
    for (; first < last; first += block_) {
      const std::int64_t count = least(block_, last - first);
      fold_to(totals + size_ * total_count++, reader_.evaluate(first, count, scratch, block), count);
    }
    fold_to(total, totals, total_count);
  }

  Reader reader_;
  const OperatorInfo& op_;
  ReduceLoops loops_;
  std::int64_t size_ = op_.element_size();
  std::int64_t block_ =
      elements_in((op_.commutes() && loops_.fold_line == nullptr ? 1 : 2) * tuning::fold_block_bytes, size_);
  std::int64_t block_bytes_ = room_for(block_, size_);
};

STREAMDSL_DETAIL_ENTRY void reduce_with(const ReduceLoops& loops, const Launch& source, const OperatorInfo& op,
                                        void* total) {
  Reducer(source, op, loops).reduce(total);
}

}  // namespace streamdsl::detail::cpu
