// Keeps the least entries of each part of a row, by a limit that tightens as the part is read.
#pragma once

#include <utility>

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/top_k/parts.hpp"

namespace streamdsl::detail::cpu {

inline bool precedes(std::uint64_t left, std::uint64_t right) {
  return left < right;
}

inline bool precedes(const uint3& left, const uint3& right) {
  return left.x != right.x ? left.x < right.x : left.y != right.y ? left.y < right.y : left.z < right.z;
}

// Moves the `wanted` least entries to the front, with the greatest of them last. No two are equal. The pivots are
// scattered, so that no plain order of the entries makes it quadratic.
template <class Entry>
void move_least_forward(Entry* entries, std::int64_t count, std::int64_t wanted) {
  std::uint64_t noise = 0;
  for (std::int64_t first = 0, last = count; last - first > 1;) {
    noise = noise * 6364136223846793005U + 1442695040888963407U;
    std::swap(entries[first + static_cast<std::int64_t>(noise >> 33) % (last - first)], entries[last - 1]);
    const Entry pivot = entries[last - 1];
    std::int64_t middle = first;
    for (std::int64_t item = first; item < last; ++item) {
      const Entry entry = std::exchange(entries[item], entries[middle]);
      entries[middle] = entry;
      middle += precedes(entry, pivot) ? 1 : 0;
    }
    first = middle < wanted ? middle + 1 : first;
    last = middle >= wanted - 1 ? middle : last;
  }
}

template <class Entry>
void shortlist_as(const Reader& reader, Entry* out, const RowParts& parts) {
  constexpr std::int64_t block = 512;
  const std::int64_t block_bytes = room_for(block, sizeof(Entry));
  const std::int64_t kept_bytes = room_for(2 * parts.kept + block, sizeof(Entry));
  const auto shortlist_part = [&](std::int64_t row, std::int64_t part, std::byte* scratch) {
    auto* const kept = reinterpret_cast<Entry*>(scratch + block_bytes);
    const std::int64_t end = row * parts.row_length + least(parts.row_length, (part + 1) * parts.length);
    std::int64_t count = 0;
    bool has_limit = false;
    for (std::int64_t first = row * parts.row_length + part * parts.length; first < end; first += block) {
      const std::int64_t length = least(block, end - first);
      const auto* const entries =
          reinterpret_cast<const Entry*>(reader.read(first, length, scratch + block_bytes + kept_bytes, scratch));
      const Entry limit = has_limit ? kept[parts.kept - 1] : Entry{};
      for (std::int64_t item = 0; item < length; ++item) {
        if (!has_limit || precedes(entries[item], limit)) {
          kept[count++] = entries[item];
        }
      }
      if (count > (first + length == end ? parts.kept : 2 * parts.kept)) {
        move_least_forward(kept, std::exchange(count, parts.kept), parts.kept);
        has_limit = true;
      }
    }
    copy_bytes(out + row * parts.kept_in_row() + part * parts.kept, kept, count * std::int64_t{sizeof(Entry)});
  };
  const Schedule schedule{reader.count() / parts.row_length * parts.count(), reader.is_worth_threads(), true, 1,
                          block_bytes + kept_bytes + reader.scratch_bytes()};
  in_parallel(schedule, [&](std::int64_t first, std::int64_t last, std::byte* scratch) {
    for (std::int64_t number = first; number < last; ++number) {
      shortlist_part(number / parts.count(), number % parts.count(), scratch);
    }
  });
}

STREAMDSL_DETAIL_ENTRY void shortlist(Backend& /*backend*/, const Launch& source, const Written& out, RowParts parts) {
  const Reader reader(source);
  if (reader.element_size() == sizeof(std::uint64_t)) {
    shortlist_as(reader, host_pointer<std::uint64_t>(out.region.address), parts);
  } else {
    shortlist_as(reader, host_pointer<uint3>(out.region.address), parts);
  }
}

}  // namespace streamdsl::detail::cpu
