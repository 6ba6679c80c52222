// Folds values onto the elements that their indices name.
#pragma once

#include <cstring>
#include <memory>

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/scatter/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t dealing_threads = 4;     // With fewer, dealing values out costs more than it saves.
inline constexpr std::int64_t dealt_bytes = 1 << 18;   // What a thread deals out at once.
inline constexpr std::int64_t owned_bytes = 256;       // Of the output, side by side, that have one owner.
inline constexpr std::int64_t values_for_a_table = 4;  // For each of its places, to repay its filling and folding.
inline constexpr std::int64_t scatter_table_bytes = 1 << 20;  // Larger tables would not stay in the cache.
}  // namespace tuning

// The indices are uint32, and those past the end of `out` are dropped. Neither source may read `out`.
class Scatterer {
 public:
  STREAMDSL_DETAIL_COLD Scatterer(ScatterLoop loop, const Launch& indices, const Launch& values, ScatterStreams streams,
                                  const OperatorInfo& op, const Region& out)
      : loop_(loop),
        indices_(indices, streams.indices ? indices.address_if_contiguous(1) : 0),
        values_(values, streams.values ? values.address_if_contiguous(values.kernel->program->parameter_count - 1) : 0),
        op_(op),
        out_(out) {}

  STREAMDSL_DETAIL_COLD void run(Backend& backend, const Accumulation& how) const {
    const bool can_deal = parts_ >= tuning::dealing_threads;
    const bool tables_pay = out_.size() * parts_ * tuning::values_for_a_table <= count_ &&
                            (!can_deal || out_.size() * size_ <= tuning::scatter_table_bytes);
    if (how.fields != 0 && parts_ > 1 && tables_pay) {
      fold_by_tables(backend, how);
    } else if (can_deal) {
      fold_by_owners(backend);
    } else {
      fold_in_turn(0, count_, out_, Scratch(scratch_bytes(least(count_, block_))).data());
    }
  }

 private:
  struct Entries {
    const std::uint32_t* indices;
    const std::byte* values;
  };

  // Entries grouped by owner. Those of owner i are [starts[i], starts[i + 1]).
  struct Hands {
    std::uint32_t* starts;
    std::uint32_t* indices;
    std::byte* values;
  };

  [[nodiscard]] std::int64_t scratch_bytes(std::int64_t count) const {
    return room_for(count, 4) + room_for(count, size_) + most(indices_.scratch_bytes(), values_.scratch_bytes());
  }

  Entries read(std::int64_t first, std::int64_t count, std::byte* scratch) const {
    std::byte* const value_block = scratch + room_for(count, 4);
    std::byte* const rest = value_block + room_for(count, size_);
    return {reinterpret_cast<const std::uint32_t*>(indices_.read(first, count, rest, scratch)),
            values_.read(first, count, rest, value_block)};
  }

  void fold_in_turn(std::int64_t first, std::int64_t last, const Region& onto, std::byte* scratch) const {
    for (; first < last; first += block_) {
      const std::int64_t count = least(block_, last - first);
      const Entries entries = read(first, count, scratch);
      loop_(entries.indices, entries.values, count, op_, onto);
    }
  }

  template <class Work>
  void for_each_part(std::int64_t scratch_bytes, const Work& work) const {
    in_parallel({parts_, true, false, 1, scratch_bytes},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (std::int64_t part = first; part < last; ++part) {
                    work(part, scratch);
                  }
                });
  }

  // Where the order cannot matter, each thread folds its part onto a table of its own.
  STREAMDSL_DETAIL_COLD void fold_by_tables(Backend& backend, const Accumulation& how) const {
    const std::int64_t places = out_.size();
    const std::int64_t table_bytes = aligned(places * size_);
    const std::shared_ptr<Buffer> room = backend.allocate(static_cast<std::uint64_t>(parts_ * table_bytes));
    auto* const tables = host_pointer<std::byte>(room->address());
    for_each_part(scratch_bytes(block_), [&](std::int64_t part, std::byte* scratch) {
      std::byte* const table = tables + part * table_bytes;
      copy_bytes(table, &how.identity, size_of(how.type));
      for (std::int64_t filled = size_of(how.type); filled < table_bytes; filled *= 2) {
        copy_bytes(table + filled, table, least(filled, table_bytes - filled));
      }
      fold_in_turn(count_ * part / parts_, count_ * (part + 1) / parts_,
                   Region::dense(host_address(table), size_, out_.extents), scratch);
    });
    in_parallel({places, places > block_, false, block_, 4 * block_},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  auto* const numbers = reinterpret_cast<std::uint32_t*>(scratch);
                  for (; first < last; first += block_) {
                    const std::int64_t count = least(block_, last - first);
                    for (std::int64_t item = 0; item < count; ++item) {
                      numbers[item] = static_cast<std::uint32_t>(first + item);
                    }
                    for (std::int64_t part = 0; part < parts_; ++part) {
                      loop_(numbers, tables + part * table_bytes + first * size_, count, op_, out_);
                    }
                  }
                });
  }

  // Each element of the output belongs to one thread. In each round the threads deal out a stretch of the input each,
  // and then fold what they were dealt in the input's order. So the result is that of one thread.
  STREAMDSL_DETAIL_COLD void fold_by_owners(Backend& backend) const {
    const std::int64_t stretch = elements_in(tuning::dealt_bytes, 4 + size_);
    const std::int64_t starts_bytes = aligned(4 * (parts_ + 2));
    const std::int64_t hands_bytes = starts_bytes + aligned(4 * stretch) + aligned(size_ * stretch);
    const std::shared_ptr<Buffer> room =
        backend.allocate(static_cast<std::uint64_t>(parts_ * (hands_bytes + aligned(scratch_bytes(stretch)))));
    const auto hands_of = [&](std::int64_t part) {
      std::byte* const start = host_pointer<std::byte>(room->address()) + part * hands_bytes;
      return Hands{reinterpret_cast<std::uint32_t*>(start), reinterpret_cast<std::uint32_t*>(start + starts_bytes),
                   start + starts_bytes + aligned(4 * stretch)};
    };
    std::byte* const scratch = host_pointer<std::byte>(room->address()) + parts_ * hands_bytes;
    for (std::int64_t round = 0; round < count_; round += parts_ * stretch) {
      if (const std::int64_t end = least(round + parts_ * stretch, count_); is_lopsided(round, end, scratch)) {
        fold_in_turn(round, end, out_, scratch);
        continue;
      }
      const std::int64_t dealers = least(parts_, divide_up(count_ - round, stretch));
      for_each_part(0, [&](std::int64_t part, std::byte* /*scratch*/) {
        const std::int64_t first = round + part * stretch;
        if (const std::int64_t count = least(stretch, count_ - first); count > 0) {
          const Entries entries = read(first, count, scratch + part * aligned(scratch_bytes(stretch)));
          size_ == 4   ? deal<4>(entries, count, hands_of(part))
          : size_ == 8 ? deal<8>(entries, count, hands_of(part))
                       : deal<0>(entries, count, hands_of(part));
        }
      });
      for_each_part(0, [&](std::int64_t owner, std::byte* /*scratch*/) {
        for (std::int64_t part = 0; part < dealers; ++part) {
          const Hands hands = hands_of(part);
          const std::int64_t first = hands.starts[owner];
          loop_(hands.indices + first, hands.values + first * size_, hands.starts[owner + 1] - first, op_, out_);
        }
      });
    }
  }

  // Owners go by a hash, so that neighbouring indices are shared out too.
  struct OwnerOf {
    int shift;
    std::uint64_t owners;

    std::uint64_t operator()(std::uint32_t index) const { return (index >> shift) * 0x9e3779b9U * owners >> 32; }
  };

  // Whether one owner would get so much of a round that the others would only wait for it. A sample decides.
  [[nodiscard]] bool is_lopsided(std::int64_t first, std::int64_t end, std::byte* scratch) const {
    constexpr std::int64_t samples = 64;
    std::uint64_t owners[samples];
    std::int64_t matches = 0;
    for (std::int64_t number = 0; number < samples; ++number) {
      owners[number] = owner_of_(*read(first + (end - first) * number / samples, 1, scratch).indices);
      for (std::int64_t earlier = 0; earlier < number; ++earlier) {
        matches += owners[earlier] == owners[number] ? 1 : 0;
      }
    }
    // Even shares for k owners would make one pair in k match.
    return matches * (tuning::dealing_threads - 1) > samples * (samples - 1) / 2;
  }

  // A counting sort.
  template <std::int64_t KnownSize>
  [[gnu::noinline]] void deal(const Entries entries, std::int64_t count, const Hands hands) const {
    const std::int64_t size = KnownSize != 0 ? KnownSize : size_;
    const OwnerOf owner_of = owner_of_;
    std::memset(hands.starts, 0, static_cast<std::size_t>(4 * (parts_ + 2)));
    for (std::int64_t item = 0; item < count; ++item) {
      ++hands.starts[owner_of(entries.indices[item]) + 2];
    }
    for (std::int64_t owner = 0; owner < parts_; ++owner) {
      hands.starts[owner + 2] += hands.starts[owner + 1];
    }
    for (std::int64_t item = 0; item < count; ++item) {
      const std::uint32_t index = entries.indices[item];
      const std::int64_t place = hands.starts[owner_of(index) + 1]++;
      hands.indices[place] = index;
      std::memcpy(hands.values + place * size, entries.values + item * size, static_cast<std::size_t>(size));
    }
  }

  ScatterLoop loop_;
  Reader indices_;
  Reader values_;
  const OperatorInfo& op_;
  Region out_;
  std::int64_t size_ = out_.element_size;
  std::int64_t count_ = indices_.count();
  std::int64_t parts_ = threads_for(count_);
  OwnerOf owner_of_{floor_log2(most(1, tuning::owned_bytes / size_)), static_cast<std::uint64_t>(parts_)};
  std::int64_t block_ = elements_in(tuning::block_bytes, most(size_, 4));
};

STREAMDSL_DETAIL_ENTRY void scatter_with(Backend& backend, ScatterLoop loop, const Launch& indices,
                                         const Launch& values, ScatterStreams streams, const OperatorInfo& op,
                                         const Region& out, const Accumulation& how) {
  Scatterer(loop, indices, values, streams, op, out).run(backend, how);
}

}  // namespace streamdsl::detail::cpu
