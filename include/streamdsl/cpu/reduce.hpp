// Folds a source into one value. The tiles are fixed, so the number of threads does not change how floats round.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "streamdsl/core/struct.hpp"
#include "streamdsl/cpu/runner.hpp"

namespace streamdsl::detail::cpu {

// The source is evaluated a block at a time into the L1 cache, and the operator's native code folds it from there.
class Reducer {
 public:
  STREAMDSL_DETAIL_COLD Reducer(const Launch& source, const OperatorInfo& op)
      : source_(source),
        op_(op),
        runner_(source, true),
        size_(op.element_size()),
        block_(most(1, (op.commutes() ? 1 : 2) * tuning::fold_block_bytes / size_ / tuning::widest_lanes) *
               tuning::widest_lanes),
        block_bytes_(room_for(block_)),
        in_place_(host_pointer<std::byte>(source.plain_address())) {}

  STREAMDSL_DETAIL_COLD void reduce(void* result) const {
    const std::int64_t count = source_.extents.product();
    const std::int64_t tiles = divide_up(count, tuning::fold_tile);
    const Scratch partials(room_for(tiles));
    const std::int64_t scratch_bytes =
        runner_.scratch_bytes() + 2 * block_bytes_ + room_for(tuning::fold_tile / block_);
    in_parallel({tiles, true, false, 1, scratch_bytes}, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
      for (std::int64_t tile = first; tile < last; ++tile) {
        const std::int64_t begin = tile * tuning::fold_tile;
        copy(partials.data() + tile * size_, fold_tile(begin, least(count, begin + tuning::fold_tile), scratch), 1);
      }
    });
    copy(static_cast<std::byte*>(result), fold_in_place(partials.data(), tiles), 1);
  }

 private:
  // Native code runs whole vectors, and so may touch two vectors' worth of elements past the last.
  [[nodiscard]] std::int64_t room_for(std::int64_t count) const {
    return aligned((count + 2 * tuning::widest_lanes + 1) * size_);
  }

  STREAMDSL_DETAIL_SMALL void copy(std::byte* to, const std::byte* from, std::int64_t count) const {
    std::memmove(to, from, static_cast<std::size_t>(count * size_));
  }

  STREAMDSL_DETAIL_SMALL void combine(bool pairs, std::byte* result, std::byte* left, std::byte* right,
                                      std::int64_t count) const {
    std::byte* const elements[] = {result, left, right};
    NativeCall call{op_.arguments, elements};
    call.counts[0] = static_cast<std::int32_t>(count);
    (pairs ? op_.run_on_pairs : op_.kernel->run_native)(call);
  }

  // Halves the elements until one is left: neighbours pair up, or the two halves do if the operator commutes.
  STREAMDSL_DETAIL_SMALL std::byte* fold_in_place(std::byte* elements, std::int64_t count) const {
    alignas(16) std::byte odd_one[max_element_size];
    for (; count > 1; count = (count + 1) / 2) {
      const std::int64_t half = count / 2;
      copy(odd_one, elements + (count - 1) * size_, count % 2);
      combine(!op_.commutes(), elements, elements, elements + (op_.commutes() ? half : 1) * size_, half);
      copy(elements + half * size_, odd_one, count % 2);
    }
    return elements;
  }

  // Whole blocks of a commuting operator gather lane by lane. Any other block is folded by itself.
  STREAMDSL_DETAIL_SMALL std::byte* fold_tile(std::int64_t first, std::int64_t last, std::byte* scratch) const {
    std::byte* const block = scratch + runner_.scratch_bytes();
    std::byte* const running = block + block_bytes_;
    std::byte* const totals = running + block_bytes_;
    std::int64_t total_count = 0;
    if (op_.commutes() && last - first >= block_) {
      runner_.run_instances(first, first + block_, scratch, running);
      for (first += block_; last - first >= block_; first += block_) {
        if (in_place_ == nullptr) {
          runner_.run_instances(first, first + block_, scratch, block);
        }
        combine(false, running, running, in_place_ == nullptr ? block : in_place_ + first * size_, block_);
      }
      copy(totals + size_ * total_count++, fold_in_place(running, block_), 1);
    }
    for (; first < last; first += block_) {
      const std::int64_t count = least(block_, last - first);
      runner_.run_instances(first, first + count, scratch, block);
      copy(totals + size_ * total_count++, fold_in_place(block, count), 1);
    }
    return fold_in_place(totals, total_count);
  }

  const Launch& source_;
  const OperatorInfo& op_;
  Runner runner_;
  std::int64_t size_;
  std::int64_t block_;
  std::int64_t block_bytes_;
  std::byte* in_place_;  // The source's elements, when they already lie side by side.
};

}  // namespace streamdsl::detail::cpu
