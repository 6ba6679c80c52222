// Counts indices. Each thread fills a table of its own, and the tables are then added up.
#pragma once

#include <cstring>
#include <memory>

#include "streamdsl/algorithm/common/cpu_reader.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr int histogram_copies = 4;  // Of each count, so that equal neighbours do not wait for each other.
inline constexpr std::int64_t copied_bins = 1024;                // With more bins, the copies would crowd the cache.
inline constexpr std::int64_t copy_spacing = copied_bins + 264;  // The copies then use different sets of the cache.
inline constexpr std::int64_t histogram_run = 256;  // This many indices are counted at once if all are equal.
}  // namespace tuning

// Indices are read as unsigned, so that a negative one is too large.
struct CountTable {
  std::uint64_t* counts;
  std::uint32_t bins;
  std::size_t copies;  // Of the table.

  // An index that is dropped adds zero to bin 0: a branch could be mispredicted.
  void add(std::uint32_t index, std::size_t copy, std::uint64_t amount) const {
    const std::uint64_t inside = 0 - std::uint64_t{index < bins};
    counts[copy * tuning::copy_spacing + (index & inside)] += amount & inside;
  }
};

// A quick look at a run shows whether its indices are all equal, or all in range.
template <std::size_t Copies>
void count_run(const CountTable table, const std::uint32_t* indices) {
  std::uint32_t differing = 0;
  std::uint32_t outside = 0;  // In its top bit.
  for (std::size_t item = 0; item < tuning::histogram_run; ++item) {
    differing |= indices[item] ^ indices[0];
    outside |= indices[item] | (table.bins - 1 - indices[item]);
  }
  if (differing == 0) {
    table.add(indices[0], 0, tuning::histogram_run);
  } else if (outside >> 31 != 0) {
    for (std::size_t item = 0; item < tuning::histogram_run; ++item) {
      table.add(indices[item], item % Copies, 1);
    }
  } else {
    constexpr std::size_t batch = 8;
    for (std::size_t item = 0; item < tuning::histogram_run; item += batch) {
      __builtin_prefetch(host_pointer<void>(host_address(indices + item) + tuning::prefetch_bytes));
#pragma GCC unroll 8
      for (std::size_t each = 0; each < batch; ++each) {
        ++table.counts[each % Copies * tuning::copy_spacing + indices[item + each]];
      }
    }
  }
}

inline void count_indices(const CountTable& table, const std::uint32_t* indices, std::int64_t count) {
  for (; count >= tuning::histogram_run; count -= tuning::histogram_run, indices += tuning::histogram_run) {
    (table.copies == 1 ? count_run<1> : count_run<tuning::histogram_copies>)(table, indices);
  }
  for (std::int64_t item = 0; item < count; ++item) {
    table.add(indices[item], 0, 1);
  }
}

inline constexpr std::int64_t byte_values = 256;

// The table has copies, and a count for each value.
inline void count_bytes(std::uint64_t* counts, const std::uint8_t* bytes, std::int64_t count) {
  constexpr std::int64_t batch = 8;
  for (; count >= batch; count -= batch, bytes += batch) {
#pragma GCC unroll 8
    for (std::int64_t each = 0; each < batch; ++each) {
      ++counts[each % tuning::histogram_copies * tuning::copy_spacing + bytes[each]];
    }
  }
  for (std::int64_t item = 0; item < count; ++item) {
    ++counts[bytes[item]];
  }
}

// Those of a source that only widens unsigned bytes which lie side by side. Otherwise null.
inline const std::uint8_t* bytes_of(const Launch& source) {
  const ir::Program& program = *source.kernel->program;
  const bool widens = program.parameter_count == 2 && program.resources[1].role == ir::Role::input &&
                      program.resources[1].element_size == 1 && program.size == 4 && program.code[1].type == Type::u8 &&
                      program.code[2].op == ir::Op::convert;
  return host_pointer<std::uint8_t>(widens ? source.address_if_contiguous(1) : 0);
}

inline void add_counts(std::uint64_t* to, const std::uint64_t* from, std::int64_t first, std::int64_t last) {
  for (std::int64_t bin = first; bin < last; ++bin) {
    to[bin] += from[bin];
  }
}

class Histogram {
 public:
  STREAMDSL_DETAIL_COLD Histogram(Backend& backend, const Launch& source, std::uint64_t* counts, std::int64_t bins)
      : reader_(source),
        counts_(counts),
        bins_(bins),
        bytes_(copies_ == 1 ? nullptr : bytes_of(source)),
        tables_(backend.allocate(static_cast<std::uint64_t>(own_tables_ * table_bytes_))) {}

  STREAMDSL_DETAIL_COLD void count() const {
    const std::int64_t scratch_bytes = reader_.scratch_bytes() + room_for(block, sizeof(std::uint32_t));
    in_parallel({parts_, true, false, 1, scratch_bytes},
                [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
                  for (std::int64_t part = first; part < last; ++part) {
                    count_part(part, scratch);
                  }
                });
    in_parallel({bins_, threads_for(bins_ * own_tables_) > 1},
                [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) { add_tables(first, last); });
  }

 private:
  static constexpr std::int64_t count_size = sizeof(std::uint64_t);
  static constexpr std::int64_t block = elements_in(tuning::block_bytes, sizeof(std::uint32_t));

  // Without copies, the last part counts straight into the result.
  [[nodiscard]] std::uint64_t* table_of(std::int64_t part) const {
    return part == own_tables_
               ? counts_
               : host_pointer<std::uint64_t>(tables_->address() + static_cast<std::uint64_t>(part * table_bytes_));
  }

  void count_part(std::int64_t part, std::byte* scratch) const {
    for (std::int64_t copy = 0; copy < copies_; ++copy) {
      std::memset(table_of(part) + copy * tuning::copy_spacing, 0, static_cast<std::size_t>(width_ * count_size));
    }
    const CountTable table{table_of(part), static_cast<std::uint32_t>(least(bins_, max_extent + 1)),
                           static_cast<std::size_t>(copies_)};
    const std::int64_t share = divide_up(reader_.count(), parts_);
    const std::int64_t last = least(reader_.count(), (part + 1) * share);
    if (bytes_ != nullptr) {
      count_bytes(table.counts, bytes_ + part * share, last - part * share);
    }
    for (std::int64_t first = part * share; bytes_ == nullptr && first < last; first += block) {
      const std::int64_t count = least(block, last - first);
      const std::byte* const indices = reader_.read(first, count, scratch, scratch + reader_.scratch_bytes());
      count_indices(table, reinterpret_cast<const std::uint32_t*>(indices), count);
    }
    // While they are in this thread's cache.
    for (std::int64_t copy = 1; copy < copies_; ++copy) {
      add_counts(table.counts, table.counts + copy * tuning::copy_spacing, 0, bins_);
    }
  }

  void add_tables(std::int64_t first, std::int64_t last) const {
    if (own_tables_ == parts_) {
      std::memset(counts_ + first, 0, static_cast<std::size_t>((last - first) * count_size));
    }
    for (std::int64_t part = 0; part < own_tables_; ++part) {
      add_counts(counts_, table_of(part), first, last);
    }
  }

  Reader reader_;
  std::uint64_t* counts_;
  std::int64_t bins_;
  // A table is only worth clearing and adding up if there are as many indices for it as it has counts.
  std::int64_t copies_ = bins_ <= tuning::copied_bins && bins_ * tuning::histogram_copies <= reader_.count()
                             ? tuning::histogram_copies
                             : 1;
  const std::uint8_t* bytes_;
  std::int64_t width_ = bytes_ != nullptr ? most(bins_, byte_values) : bins_;
  std::int64_t parts_ = most(1, least(threads_for(reader_.count()), reader_.count() / bins_));
  std::int64_t own_tables_ = copies_ == 1 ? parts_ - 1 : parts_;
  std::int64_t table_bytes_ = aligned(((copies_ - 1) * tuning::copy_spacing + width_) * count_size);
  std::shared_ptr<Buffer> tables_;
};

STREAMDSL_DETAIL_ENTRY void histogram(Backend& backend, const Launch& source, const Written& counts) {
  Histogram(backend, source, host_pointer<std::uint64_t>(counts.region.address), counts.region.size()).count();
}

}  // namespace streamdsl::detail::cpu
