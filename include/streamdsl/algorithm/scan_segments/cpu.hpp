// Scans each segment apart. Only a tile's lead, which lies before its first head, has to wait for the carry.
#pragma once

#include <cstring>

#include "streamdsl/algorithm/filter/cpu.hpp"
#include "streamdsl/algorithm/scan_segments/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t few_to_scan = 32;  // More are worth the start of a vector loop.
}  // namespace tuning

// A tile's total is a Summary, and then the fold from its last head on. The carry has the same form.
class SegmentScanner final : Relay {
 public:
  struct Keys {
    Reader reader;
    const OperatorInfo& starts_run;
  };

  STREAMDSL_DETAIL_COLD SegmentScanner(const SegmentLoops& loops, const Launch& source, const OperatorInfo& op,
                                       const Keys* keys, std::int64_t period, bool inclusive, std::byte* out)
      : Relay(source.extents.product(), most(op.element_size(), keys != nullptr ? keys->reader.element_size() : 0),
              carry_size(op)),
        loops_(loops),
        reader_(source),
        op_(op),
        keys_(keys),
        period_(period),
        shift_(inclusive ? 0 : 1),
        out_(out) {}

  STREAMDSL_DETAIL_COLD void scan() {
    const Scratch none(carry_size(op_));
    std::memset(none.data(), 0, static_cast<std::size_t>(carry_size(op_)));
    run(none.data(), reader_.is_worth_threads(), heads_offset_ + room_for(longest_tile() + 1, 1));
  }

 private:
  struct alignas(std::max_align_t) Summary {
    std::int64_t lead;
    bool has_head;
  };

  static std::int64_t carry_size(const OperatorInfo& op) {
    return aligned(std::int64_t{sizeof(Summary)} + op.element_size());
  }
  static const Summary& summary_of(const std::byte* total) { return *reinterpret_cast<const Summary*>(total); }

  // The first head at or after `item`, or else the tile's end.
  [[nodiscard]] std::int64_t next_head(const Tile& tile, std::int64_t item) const {
    if (keys_ == nullptr) {
      return least(tile.count, round_up(tile.first + item, period_) - tile.first);
    }
    const std::byte* const heads = tile.scratch + heads_offset_;
    const void* const head = std::memchr(heads + item, 1, static_cast<std::size_t>(tile.count - item));
    return head != nullptr ? static_cast<const std::byte*>(head) - heads : tile.count;
  }

  // It may write past the piece.
  void scan_piece(const void* init, const std::byte* elements, std::byte* local, const std::byte* out,
                  std::int64_t count) const {
    if (count <= tuning::few_to_scan) {
      loops_.scan_few(op_, init, elements, local, count);
      return;
    }
    loops_.scan_tile(op_, elements, local, out, count);
    if (init != nullptr) {
      loops_.combine_each(op_, local, init, local, count);
    }
  }

  // An exclusive scan puts each piece a place later, and then its last result gives way to the next one's start.
  void start(const Tile& tile, std::byte* total) const override {
    std::byte* const block = tile.scratch + block_offset_;
    std::byte* const local = tile.scratch + local_offset_;
    std::byte* const out = out_ + tile.first * size_;
    if (keys_ != nullptr) {
      read_and_test(keys_->reader, keys_->starts_run, tile.first, tile.count, tile.scratch, block,
                    tile.scratch + heads_offset_);
    }
    const std::byte* const elements = reader_.read(tile.first, tile.count, tile.scratch, block);
    const std::int64_t lead = next_head(tile, 0);
    for (std::int64_t begin = 0; begin < tile.count;) {
      const std::int64_t end = next_head(tile, begin + 1);
      const std::int64_t offset = begin * size_;
      copy_bytes(local + offset, op_.init, shift_ * size_);
      scan_piece(begin < lead ? nullptr : op_.init, elements + offset, local + offset + shift_ * size_, out + offset,
                 end - begin);
      begin = end;
    }
    new (total) Summary{lead, lead < tile.count};
    copy_bytes(total + sizeof(Summary), local + (tile.count - 1 + shift_) * size_, size_);
    copy_bytes(out, local, tile.count * size_);
  }

  void finish(const Tile& tile, const std::byte* carry) const override {
    const std::int64_t lead = summary_of(total_of(tile.first / longest_tile())).lead;
    if (lead != 0) {
      std::byte* const out = out_ + tile.first * size_;
      copy_bytes(out, carry + sizeof(Summary), shift_ * size_);
      loops_.combine_each(op_, out + shift_ * size_, carry + sizeof(Summary), out + shift_ * size_, lead - shift_);
    }
  }

  void suspend(const Tile& /*tile*/) const override {}
  void resume(const Tile& tile, const std::byte* carry) const override { finish(tile, carry); }

  void add(std::byte* carry, const std::byte* total) const override {
    std::byte* const value = carry + sizeof(Summary);
    summary_of(total).has_head ? copy_bytes(value, total + sizeof(Summary), size_)
                               : loops_.combine_each(op_, value, value, total + sizeof(Summary), 1);
  }

  SegmentLoops loops_;
  Reader reader_;
  const OperatorInfo& op_;
  const Keys* keys_;
  std::int64_t period_;
  std::int64_t shift_;
  std::byte* out_;
  std::int64_t size_ = op_.element_size();
  const Reader& other_reader_ = keys_ != nullptr ? keys_->reader : reader_;
  std::int64_t block_offset_ = most(reader_.scratch_bytes(), other_reader_.scratch_bytes());
  std::int64_t local_offset_ = block_offset_ + room_for(longest_tile() + 1, most(size_, other_reader_.element_size()));
  std::int64_t heads_offset_ = local_offset_ + room_for(longest_tile() + 1, size_);
};

STREAMDSL_DETAIL_ENTRY void scan_segments_with(const SegmentLoops& loops, const Launch& source, const OperatorInfo& op,
                                               const Launch* keys, const OperatorInfo* starts_run, std::int64_t period,
                                               const Written& out, bool inclusive) {
  auto* const results = host_pointer<std::byte>(out.region.address);
  if (keys == nullptr) {
    SegmentScanner(loops, source, op, nullptr, period, inclusive, results).scan();
  } else {
    const SegmentScanner::Keys reading{Reader(*keys), *starts_run};
    SegmentScanner(loops, source, op, &reading, period, inclusive, results).scan();
  }
}

}  // namespace streamdsl::detail::cpu
