// The passes of a stable radix sort, a byte of the key at a time. No group ever waits for another.
#pragma once

#include <memory>

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/sort/gpu_tile.hpp"

namespace streamdsl::detail::vulkan {

class RadixSorter {
 public:
  STREAMDSL_DETAIL_COLD RadixSorter(Runtime& runtime, Type key, SortOrder order, std::int64_t value_bytes)
      : runtime_(runtime), key_(key), order_(order), value_bytes_(value_bytes) {}

  STREAMDSL_DETAIL_COLD bool sort_in_group(int key_bytes, const Region& keys, const Region& values) const {
    const SortTiling tiling = tiling_of({tuning_.sort_teams, tuning_.sort_lone_items, PeerSearch::marks, 4});
    const std::int64_t items = divide_up(keys.size(), tiling.threads * tiling.step) * tiling.step;
    if (items > tiling.items) {
      return false;
    }
    const Parameters passed = {{"keys", keys.address},
                               {"values", values.address},
                               {"size", keys.size()},
                               {"bits", 8 * key_bytes},
                               {"items", items}};
    Binding{runtime_, nullptr, {}}.dispatch(whole_pipeline(tiling), 1, passed, {writing(keys), writing(values)});
    return true;
  }

  STREAMDSL_DETAIL_COLD void sort_in_passes(int key_bytes, const Region (&keys)[2], const Region (&values)[2]) const {
    const std::int64_t count = keys[0].size();
    // Values add to the traffic in shared memory, and gain more from the long runs of a large tile.
    const bool is_middling = count > tuning_.sort_middling && count < 8 * tuning_.sort_middling;
    const int pair_teams = is_middling ? tuning_.sort_teams : tuning_.sort_pair_teams;
    const SortTiling tiling = value_bytes_ == 0 ? tiling_of({tuning_.sort_teams, tuning_.sort_items, PeerSearch::marks})
                                                : tiling_of({pair_teams, tuning_.sort_items, PeerSearch::ballots});
    const std::int64_t items = least(tiling.items, most(fewest_items, divide_up(count, tuning_.sort_busy_threads)));
    const std::int64_t tile_count = divide_up(count, tiling.threads * items);
    const bool added_up = tile_count > tuning_.sort_few_tiles;
    const std::int64_t span_tiles = divide_up(tile_count, added_up ? tuning_.sort_spans : tuning_.sort_few_spans);
    const std::int64_t span_count = divide_up(tile_count, span_tiles);
    const std::shared_ptr<Buffer> tiles = runtime_.allocate(4 * word(sort_digits * tile_count));
    const std::shared_ptr<Buffer> spans = runtime_.allocate(4 * word(sort_digits * (span_count + 1)));
    for (int byte = 0; byte < key_bytes; ++byte) {
      const int from = byte % 2;
      const int to = 1 - from;
      const auto run = [&](const Pipeline& shader, std::int64_t groups, std::initializer_list<Access> touched) {
        in_dispatches(runtime_, groups, [&](std::int64_t first, std::int64_t some) {
          const Parameters passed = {{"keys", keys[from].address},
                                     {"values", values[from].address},
                                     {"sorted_keys", keys[to].address},
                                     {"sorted_values", values[to].address},
                                     {"tiles", tiles->address()},
                                     {"spans", spans->address()},
                                     {"size", count},
                                     {"shift", 8 * byte},
                                     {"first", first},
                                     {"items", items},
                                     {"tile_size", tiling.threads * items},
                                     {"span_tiles", span_tiles},
                                     {"span_count", span_count}};
          Binding{runtime_, nullptr, {}}.dispatch(shader, some, passed, touched);
        });
      };
      run(count_pipeline(), span_count, {reading(keys[from]), writing(*tiles), writing(*spans)});
      if (added_up) {
        run(add_up_pipeline(), sort_digits / columns, {writing(*spans)});
      }
      run(move_pipeline(tiling, added_up), tile_count,
          {reading(keys[from]), reading(values[from]), reading(*tiles), reading(*spans), writing(keys[to]),
           writing(values[to])});
    }
  }

 private:
  static constexpr Skeleton whole{"sort_in_group", Skeleton::Loops::short_ones};
  static constexpr Skeleton count_digits{"count_digits"};
  static constexpr Skeleton add_up{"add_up_digits", Skeleton::Loops::short_ones};
  static constexpr Skeleton move_keys{"move_keys", Skeleton::Loops::short_ones};
  static constexpr std::int64_t columns = 8;  // The digits whose counts one group adds up.
  static constexpr std::int64_t fewest_items = 4;

  [[nodiscard]] SortTiling tiling_of(const SortTiling::Wish& wish) const {
    return {runtime_.target(), size_of(key_), value_bytes_, wish};
  }

  [[nodiscard]] std::uint64_t key_traits() const {
    return static_cast<std::uint64_t>(order_) << 8 | static_cast<std::uint64_t>(key_);
  }

  [[nodiscard]] std::uint64_t pair_traits() const { return word(value_bytes_) << 16 | key_traits(); }
  [[nodiscard]] std::int64_t count_threads() const {
    return fitting_threads(runtime_.target(), tuning_.sort_count_threads, 4);
  }

  STREAMDSL_DETAIL_COLD const Pipeline& count_pipeline() const {
    const Variant variant{runtime_, count_digits, nullptr, nullptr, key_traits()};
    return variant.pipeline(count_threads(), [&](glsl::Module& module) {
      module.parameters({"keys", "tiles", "spans"},
                        {"size", "shift", "first", "tile_size", "span_tiles", "span_count"});
      write_sort_keys(module, key_, order_);
      module.include_all(glsl::embedded::sort, {"digits", "rows", "count"}, Type::none);
    });
  }

  STREAMDSL_DETAIL_COLD const Pipeline& add_up_pipeline() const {
    return Variant{runtime_, add_up, nullptr}.pipeline(count_threads(), [&](glsl::Module& module) {
      module.parameters({"spans"}, {"first", "span_count"});
      module.constant("COLUMNS", columns);
      module.include_all(glsl::embedded::sort, {"rows", "add_up"}, Type::none);
    });
  }

  STREAMDSL_DETAIL_COLD const Pipeline& move_pipeline(const SortTiling& tiling, bool added_up) const {
    const std::uint64_t traits = word(tiling.threads) << 32 | pair_traits() << 1 | (added_up ? 1 : 0);
    const Variant variant{runtime_, move_keys, nullptr, nullptr, traits};
    return variant.pipeline(tiling.threads, [&](glsl::Module& module) {
      module.parameters({"keys", "values", "sorted_keys", "sorted_values", "tiles", "spans"},
                        {"size", "shift", "items", "first", "span_tiles", "span_count"});
      module.flag("ADDED_UP", added_up);
      write_sort_tile(module, tiling, key_, order_, "args.items");
      module.include(glsl::embedded::sort, "rows");
      module.include(glsl::embedded::sort_tile, "move");
    });
  }

  STREAMDSL_DETAIL_COLD const Pipeline& whole_pipeline(const SortTiling& tiling) const {
    const Variant variant{runtime_, whole, nullptr, nullptr, pair_traits()};
    return variant.pipeline(tiling.threads, [&](glsl::Module& module) {
      module.parameters({"keys", "values"}, {"size", "bits", "items"});
      write_sort_tile(module, tiling, key_, order_, "args.items");
      module.include(glsl::embedded::sort_tile, "whole");
    });
  }

  Runtime& runtime_;
  const glsl::Tuning& tuning_ = runtime_.target().tuning;
  Type key_;
  SortOrder order_;
  std::int64_t value_bytes_;
};

STREAMDSL_DETAIL_ENTRY bool sort_in_group(Runtime& runtime, Type key, SortOrder order, int key_bytes,
                                          const Region& keys, const Region& values) {
  return RadixSorter(runtime, key, order, values.element_size).sort_in_group(key_bytes, keys, values);
}

STREAMDSL_DETAIL_ENTRY void sort_in_passes(Runtime& runtime, Type key, SortOrder order, int key_bytes,
                                           const Region (&keys)[2], const Region (&values)[2]) {
  RadixSorter(runtime, key, order, values[0].element_size).sort_in_passes(key_bytes, keys, values);
}

}  // namespace streamdsl::detail::vulkan
