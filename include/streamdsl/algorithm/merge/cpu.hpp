// A merge sort on all cores. Tiles are sorted in the cache, and then each longer merge is cut into tiles of its output.
#pragma once

#include <memory>

#include "streamdsl/algorithm/common/cpu_reader.hpp"
#include "streamdsl/algorithm/merge/loops.hpp"

namespace streamdsl::detail::cpu {
namespace tuning {
inline constexpr std::int64_t merge_tile = 4096;  // A power of two.
}  // namespace tuning

inline MergeItems items_at(const Region& keys, const Region& values = {}) {
  return {host_pointer<std::byte>(keys.address), host_pointer<std::byte>(values.address)};
}

// Items that lie in pairs of runs. The last pair is cut short where the items end.
struct RunPairs {
  std::int64_t count;
  std::int64_t left_length;
  std::int64_t length;

  [[nodiscard]] MergeTask starting_at(std::int64_t first) const {
    const std::int64_t middle = least(first + left_length, count);
    return {first, middle, middle, least(first + length, count), first};
  }

  [[nodiscard]] MergeTask around(std::int64_t place) const { return starting_at(place / length * length); }
};

// Each pair starts where a tile does.
STREAMDSL_DETAIL_COLD inline void merge_by_tiles(const MergeLoops& loops, const OperatorInfo& less, MergeItems from,
                                                 MergeItems to, const RunPairs& pairs) {
  constexpr std::int64_t tile = tuning::merge_tile;
  const std::int64_t tiles = divide_up(pairs.count, tile);
  const Scratch room(tiles * std::int64_t{sizeof(std::int64_t)});
  auto* const splits = reinterpret_cast<std::int64_t*>(room.data());
  in_parallel({tiles, threads_for(pairs.count) > 1},
              [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
                for (std::int64_t number = first; number < last; ++number) {
                  splits[number] = loops.split(less, from.keys, pairs.around(number * tile), number * tile);
                }
              });
  // A comparator that is no order can give splits that go back, which would lose items.
  for (std::int64_t number = 1; number < tiles; ++number) {
    if (number * tile % pairs.length != 0) {
      splits[number] = least(most(splits[number], splits[number - 1]), splits[number - 1] + tile);
    }
  }
  in_parallel({tiles, tiles > 2}, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    for (std::int64_t number = first; number < last; ++number) {
      const std::int64_t place = number * tile;
      const MergeTask runs = pairs.around(place);
      const std::int64_t end = least(place + tile, runs.right_end);
      const std::int64_t left = splits[number];
      const std::int64_t left_end = end == runs.right_end ? runs.left_end : splits[number + 1];
      loops.merge(less, from, to, {left, left_end, runs.right + place - left, runs.right + end - left_end, place});
    }
  });
}

// The items change sides at each level. They start on the one from which the last level brings them home.
STREAMDSL_DETAIL_ENTRY void merge_sort_with(Backend& backend, const MergeLoops& loops, const OperatorInfo& less,
                                            const Region& keys, const Region& values) {
  constexpr std::int64_t tile = tuning::merge_tile;
  const std::int64_t count = keys.size();
  const Window spare_keys = allocate_window(backend, keys.element_size, keys.extents);
  const Window spare_values = allocate_window(backend, values.element_size, keys.extents);
  const MergeItems sides[] = {items_at(keys, values), items_at(spare_keys.region, spare_values.region)};
  const int levels = floor_log2(count - 1) + 1;
  const int tile_levels = levels < floor_log2(tile) ? levels : floor_log2(tile);
  const auto sort_tile = [&](std::int64_t first, std::int64_t end) {
    if (levels % 2 != 0) {
      loops.merge(less, sides[0], sides[1], {first, end, end, end, first});
    }
    for (int level = 0; level < tile_levels; ++level) {
      const int side = (levels - level) % 2;
      const RunPairs pairs{end, std::int64_t{1} << level, std::int64_t{2} << level};
      for (std::int64_t start = first; start < end; start += pairs.length) {
        loops.merge(less, sides[side], sides[1 - side], pairs.starting_at(start));
      }
    }
  };
  in_parallel({divide_up(count, tile), true}, [&](std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    for (std::int64_t number = first; number < last; ++number) {
      sort_tile(number * tile, least((number + 1) * tile, count));
    }
  });
  for (int level = tile_levels; level < levels; ++level) {
    const int side = (levels - level) % 2;
    merge_by_tiles(loops, less, sides[side], sides[1 - side],
                   {count, std::int64_t{1} << level, std::int64_t{2} << level});
  }
}

STREAMDSL_DETAIL_ENTRY void merge_with(const MergeLoops& loops, const OperatorInfo& less, const Region& runs,
                                       std::int64_t middle, const Region& merged) {
  merge_by_tiles(loops, less, items_at(runs), items_at(merged), {runs.size(), middle, runs.size()});
}

}  // namespace streamdsl::detail::cpu
