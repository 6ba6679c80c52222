// Counts indices. Each thread fills a table of its own, and the tables are then added up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "streamdsl/backend/backend.hpp"
#include "streamdsl/cpu/reader.hpp"

namespace streamdsl::detail::cpu {

// Indices are read as unsigned, so that a negative one is too large. One that is dropped adds zero to bin 0.
template <int Copies>
void count_indices(std::uint64_t* table, std::uint32_t bins, const std::uint32_t* indices, std::int64_t count) {
  const auto add = [=](std::uint32_t index, std::int64_t copy, std::uint64_t amount) {
    const std::uint64_t inside = 0 - std::uint64_t{index < bins};
    (table + copy)[(index & inside) * Copies] += amount & inside;
  };
  for (; count >= tuning::histogram_run; count -= tuning::histogram_run, indices += tuning::histogram_run) {
    if (std::memcmp(indices, indices + 1, (tuning::histogram_run - 1) * sizeof *indices) == 0) {
      add(indices[0], 0, tuning::histogram_run);
      continue;
    }
    for (std::int64_t item = 0; item < tuning::histogram_run; item += Copies) {
#pragma GCC unroll 8
      for (int copy = 0; copy < Copies; ++copy) {
        add(indices[item + copy], copy, 1);
      }
    }
  }
  for (std::int64_t item = 0; item < count; ++item) {
    add(indices[item], 0, 1);
  }
}

class Histogram {
 public:
  // A table is only worth clearing and adding up if there are as many indices for it as it has counts.
  STREAMDSL_DETAIL_COLD Histogram(Backend& backend, const Launch& source, std::uint64_t* counts, std::int64_t bins)
      : reader_(source),
        counts_(counts),
        bins_(bins),
        copies_(bins <= tuning::copied_bins && bins * tuning::histogram_copies <= reader_.count()
                    ? tuning::histogram_copies
                    : 1),
        table_bytes_(aligned(bins * copies_ * count_size)),
        parts_(most(1, least(threads_for(reader_.count()), reader_.count() / bins))),
        own_tables_(copies_ == 1 ? parts_ - 1 : parts_),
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
    std::memset(table_of(part), 0, static_cast<std::size_t>(bins_ * copies_ * count_size));
    const auto reachable_bins = static_cast<std::uint32_t>(least(bins_, max_extent + 1));
    const std::int64_t share = divide_up(reader_.count(), parts_);
    const std::int64_t last = least(reader_.count(), (part + 1) * share);
    for (std::int64_t first = part * share; first < last; first += block) {
      const std::int64_t count = least(block, last - first);
      const std::byte* const indices = reader_.read(first, count, scratch, scratch + reader_.scratch_bytes());
      (copies_ == 1 ? count_indices<1>
                    : count_indices<tuning::histogram_copies>)(table_of(part), reachable_bins,
                                                               reinterpret_cast<const std::uint32_t*>(indices), count);
    }
  }

  void add_tables(std::int64_t first, std::int64_t last) const {
    if (own_tables_ == parts_) {
      std::memset(counts_ + first, 0, static_cast<std::size_t>((last - first) * count_size));
    }
    for (std::int64_t part = 0; part < own_tables_; ++part) {
      for (std::int64_t copy = 0, copies = copies_; copy < copies; ++copy) {
        const std::uint64_t* const table = table_of(part) + copy;
        for (std::int64_t bin = first; bin < last; ++bin) {
          counts_[bin] += table[bin * copies];
        }
      }
    }
  }

  Reader reader_;
  std::uint64_t* counts_;
  std::int64_t bins_;
  std::int64_t copies_;
  std::int64_t table_bytes_;
  std::int64_t parts_;
  std::int64_t own_tables_;
  std::shared_ptr<Buffer> tables_;
};

// Overwrites `bins` 64-bit counts, which the source must not read. Its int32 indices are dropped if out of range.
inline void histogram(Backend& backend, const Launch& source, std::uint64_t counts, std::int64_t bins) {
  Histogram(backend, source, host_pointer<std::uint64_t>(counts), bins).count();
}

}  // namespace streamdsl::detail::cpu
