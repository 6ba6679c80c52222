// Keeps the elements that pass a predicate, in order.
#pragma once

#include <cstring>

#include "streamdsl/algorithm/filter/predicate.hpp"
#include "streamdsl/algorithm/scan/relay.hpp"

namespace streamdsl::detail::cpu {

// Every element is copied, and the next overwrites it unless it passed: a branch would often be mispredicted.
template <std::size_t Size>
std::int64_t compact(std::byte* to, const std::byte* from, const std::byte* passed, std::int64_t count,
                     std::size_t step) {
  std::size_t kept = 0;
#pragma GCC unroll 4
  for (std::size_t item = 0; item < static_cast<std::size_t>(count); ++item) {
    std::memcpy(to + kept * Size, from + item * step, Size);
    kept += static_cast<std::size_t>(passed[item]);
  }
  return static_cast<std::int64_t>(kept);
}

// It copies the first `size` bytes of elements that lie `step` apart.
inline std::int64_t compact(std::byte* to, const std::byte* from, const std::byte* passed, std::int64_t count,
                            std::int64_t size, std::size_t step) {
  switch (size) {
    case 1:
      return compact<1>(to, from, passed, count, step);
    case 2:
      return compact<2>(to, from, passed, count, step);
    case 4:
      return compact<4>(to, from, passed, count, step);
    case 8:
      return compact<8>(to, from, passed, count, step);
    case 12:
      return compact<12>(to, from, passed, count, step);
    case 16:
      return compact<16>(to, from, passed, count, step);
    default:
      break;
  }
  std::int64_t kept = 0;
  for (std::int64_t item = 0; item < count; ++item) {
    if (passed[item] != std::byte{}) {
      copy_bytes(to + size * kept++, from + step * static_cast<std::size_t>(item), size);
    }
  }
  return kept;
}

// Eight flags add up in the top byte of one product.
inline std::int64_t count_passed(const std::byte* passed, std::int64_t count) {
  std::int64_t total = 0;
  for (; count >= 8; count -= 8, passed += 8) {
    std::uint64_t flags = 0;
    std::memcpy(&flags, passed, sizeof flags);
    total += static_cast<std::int64_t>(flags * 0x0101010101010101 >> 56);
  }
  for (std::int64_t item = 0; item < count; ++item) {
    total += static_cast<std::int64_t>(passed[item]);
  }
  return total;
}

// Reads some elements into `block`, which has room for one more, and sets a byte of `passed` for each.
inline const std::byte* read_and_test(const Reader& reader, const OperatorInfo& predicate, std::int64_t first,
                                      std::int64_t count, std::byte* scratch, std::byte* block, std::byte* passed) {
  if (!compares_neighbours(predicate)) {
    const std::byte* const elements = reader.read(first, count, scratch, block);
    run_packed(predicate, count, passed, elements);
    return elements;
  }
  const std::int64_t earlier = first == 0 ? 0 : 1;
  const std::byte* const previous = reader.read(first - earlier, count + earlier, scratch, block);
  passed[0] = std::byte{1};
  if (count + earlier > 1) {
    run_packed(predicate, count + earlier - 1, passed + 1 - earlier, previous + reader.element_size(), previous);
  }
  return previous + earlier * reader.element_size();
}

// The carry is the number of elements kept so far.
class Filter final : Relay {
 public:
  STREAMDSL_DETAIL_COLD Filter(const Reader& reader, const OperatorInfo& predicate, const Region& out,
                               std::int32_t* positions)
      : Relay(reader.count(), reader.element_size(), sizeof(std::int64_t)),
        reader_(reader),
        predicate_(predicate),
        out_(host_pointer<std::byte>(out.address)),
        positions_(positions),
        capacity_(out.size()),
        size_(out.element_size) {}

  STREAMDSL_DETAIL_COLD std::int64_t filter() {
    std::int64_t kept = 0;
    run(&kept, reader_.is_worth_threads(),
        positions_offset_ + (positions_ != nullptr ? room_for(longest_tile(), 4) : 0));
    for (std::int64_t tile = 0; tile < tile_count(); ++tile) {
      kept += number_at(total_of(tile));
    }
    return kept;
  }

 private:
  static std::int64_t& number_at(std::byte* place) { return *reinterpret_cast<std::int64_t*>(place); }
  static std::int64_t number_at(const std::byte* place) { return *reinterpret_cast<const std::int64_t*>(place); }

  static void note_positions(std::int32_t* to, std::int64_t first, const std::byte* passed, std::int64_t count) {
    for (std::int64_t item = 0; item < count; ++item) {
      *to = static_cast<std::int32_t>(first + item);
      to += static_cast<std::size_t>(passed[item]);
    }
  }

  // The count is left at the start of the scratch memory, once the reader is done with it.
  void start(const Tile& tile, std::byte* total) const override {
    std::byte* const passed = tile.scratch + passed_offset_;
    std::int64_t kept = 0;
    for (std::int64_t done = 0; done < tile.count; done += block_) {
      const std::int64_t count = least(block_, tile.count - done);
      const std::byte* const elements = read_and_test(reader_, predicate_, tile.first + done, count, tile.scratch,
                                                      tile.scratch + block_offset_, passed);
      if (positions_ != nullptr) {
        note_positions(reinterpret_cast<std::int32_t*>(tile.scratch + positions_offset_) + kept, tile.first + done,
                       passed, count);
      }
      kept += capacity_ == 0 ? count_passed(passed, count)
                             : compact(tile.scratch + kept_offset_ + kept * size_, elements, passed, count, size_,
                                       static_cast<std::size_t>(step_));
    }
    number_at(total) = number_at(tile.scratch) = kept;
  }

  void finish(const Tile& tile, const std::byte* carry) const override {
    const std::int64_t count = least(number_at(tile.scratch), capacity_ - number_at(carry));
    if (count > 0) {
      copy_bytes(out_ + number_at(carry) * size_, tile.scratch + kept_offset_, count * size_);
    }
    if (count > 0 && positions_ != nullptr) {
      copy_bytes(positions_ + number_at(carry), tile.scratch + positions_offset_, count * 4);
    }
  }

  void suspend(const Tile& /*tile*/) const override {}

  void resume(const Tile& tile, const std::byte* carry) const override {
    if (number_at(carry) < capacity_) {
      start(tile, tile.scratch);
      finish(tile, carry);
    }
  }

  void add(std::byte* carry, const std::byte* total) const override { number_at(carry) += number_at(total); }

  const Reader& reader_;
  const OperatorInfo& predicate_;
  std::byte* out_;
  std::int32_t* positions_;  // Of the results, in a source of rank 1. Null unless they are wanted.
  std::int64_t capacity_;
  std::int64_t size_;
  std::int64_t step_ = reader_.element_size();
  std::int64_t block_ = least(longest_tile(), elements_in(tuning::block_bytes, step_));
  std::int64_t kept_offset_ = aligned(most(sizeof(std::int64_t), reader_.scratch_bytes()));
  std::int64_t block_offset_ = kept_offset_ + room_for(longest_tile(), size_);
  std::int64_t passed_offset_ = block_offset_ + room_for(block_ + 1, step_);
  std::int64_t positions_offset_ = passed_offset_ + room_for(block_ + 1, 1);
};

STREAMDSL_DETAIL_COLD inline void filter(Backend& /*backend*/, const Launch& source, const OperatorInfo& predicate,
                                         const Written& out, Answer passed, const KernelInfo* /*copy*/) {
  if (source.extents.product() != 0) {
    const Reader reader(source);
    *static_cast<std::int64_t*>(passed.to) = Filter(reader, predicate, out.region, nullptr).filter();
  }
}

}  // namespace streamdsl::detail::cpu
