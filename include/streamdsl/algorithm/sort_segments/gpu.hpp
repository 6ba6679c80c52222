// Sorts short segments in shared memory, and long ones by radix passes. The host never learns which there are.
#pragma once

#include <memory>

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/scan/tiles.hpp"
#include "streamdsl/algorithm/sort/gpu_keys.hpp"
#include "streamdsl/runtime/glsl/embedded/sort_segments.hpp"
#include "streamdsl/runtime/glsl/embedded/sort_short.hpp"

namespace streamdsl::detail::vulkan {

// Batcher's odd-even merges, for a power of two. They are written out, since a loop might leave the keys in memory.
STREAMDSL_DETAIL_COLD inline void write_network(glsl::Module& module, std::int64_t length) {
  module.constant("RUN", length);
  module.write({"#define NETWORK"});
  for (std::int64_t width = 1; width < length; width *= 2) {
    for (std::int64_t gap = width; gap != 0; gap /= 2) {
      for (std::int64_t low = 0; low + gap < length; ++low) {
        if ((low ^ (low + gap)) < 2 * width && ((low & gap) == 0) == (gap == width)) {
          module.write({" exchange(run[", low, "], run[", low + gap, "]);"});
        }
      }
    }
  }
  module.write({"\n"});
}

class SegmentSorter {
 public:
  STREAMDSL_DETAIL_COLD SegmentSorter(Runtime& runtime, const Region& keys, const Region& bounds,
                                      std::int64_t row_length, Type key)
      : runtime_(runtime), keys_(keys), bounds_(bounds), row_length_(row_length), key_(key) {}

  STREAMDSL_DETAIL_COLD void sort() {
    if (has_bounds()) {
      firsts_ = allocate_window(runtime_, 4, {1, {windows_ + 1}});
      list_ = allocate_window(runtime_, 4, {1, {windows_ + 1}});
      runtime_.zero(*list_.buffer);
      run(survey, divide_up(windows_ + 1, pass_threads_), {},
          {writing(firsts_.region), writing(list_.region), reading(bounds_)});
    }
    if (row_length_ <= room_) {
      run(sort_short, windows_, {keys_.address}, {writing(keys_), reading(bounds_), reading(firsts_.region)});
    }
    if ((has_bounds() ? keys_.size() : row_length_) > room_) {
      sort_long();
    }
  }

 private:
  static constexpr Skeleton survey{"survey_segments"};
  static constexpr Skeleton sort_short{"sort_short"};
  static constexpr Skeleton count_pieces{"count_pieces"};
  static constexpr Skeleton move_pieces{"move_pieces"};
  static constexpr std::int64_t digits = 256;
  static constexpr std::int64_t crew = 16;
  static constexpr std::int64_t crew_bytes = 4 * digits;

  struct Pass {
    std::uint64_t keys = 0;
    std::uint64_t sorted_keys = 0;
    std::uint64_t counts = 0;
    std::int64_t shift = 0;
  };

  [[nodiscard]] bool has_bounds() const { return row_length_ == 0; }

  // Between bounds, a window leaves some room for the end of its last segment.
  [[nodiscard]] std::int64_t choose_step() const {
    return has_bounds()           ? room_ - room_ / 16
           : row_length_ <= room_ ? room_ / row_length_ * row_length_
                                  : least(row_length_, shortest_piece_ / 2);
  }

  // Bytes take a second pass that only copies them, so that all keys end where they began.
  STREAMDSL_DETAIL_COLD void sort_long() const {
    const Window spare = allocate_window(runtime_, keys_.element_size, keys_.extents);
    const Window counts = allocate_window(runtime_, 4, {1, {digits * windows_}});
    const std::int64_t groups =
        least(least(windows_, target_.group_count), has_bounds() ? target_.tuning.long_segment_groups : windows_);
    const Access list = reading(list_.region);
    const Access bounds = reading(bounds_);
    const Access firsts = reading(firsts_.region);
    for (std::int64_t byte = 0; byte < most(2, keys_.element_size); ++byte) {
      const Region& from = byte % 2 == 0 ? keys_ : spare.region;
      const Region& to = byte % 2 == 0 ? spare.region : keys_;
      const Pass pass{from.address, to.address, counts.region.address, 8 * byte};
      run(count_pieces, groups, pass, {reading(from), writing(counts.region), bounds, firsts, list});
      run(move_pieces, groups, pass, {reading(from), reading(counts.region), writing(to), bounds, firsts, list});
    }
  }

  STREAMDSL_DETAIL_COLD void run(const Skeleton& skeleton, std::int64_t groups, const Pass& pass,
                                 std::initializer_list<Access> touched) const {
    const std::int64_t threads = skeleton == sort_short ? short_threads_ : pass_threads_;
    const std::uint64_t traits = skeleton == survey ? 0 : static_cast<std::uint64_t>(key_) << 1 | word(has_bounds());
    const Pipeline& shader = Variant{runtime_, skeleton, nullptr, nullptr, traits}.pipeline(
        threads, [&](glsl::Module& module) { write(module, skeleton); });
    in_dispatches(runtime_, groups, [&](std::int64_t first, std::int64_t some) {
      const Parameters passed = {{"keys", pass.keys},
                                 {"sorted_keys", pass.sorted_keys},
                                 {"counts", pass.counts},
                                 {"bounds", bounds_.address},
                                 {"firsts", firsts_.region.address},
                                 {"first", first},
                                 {"segments", has_bounds() ? bounds_.size() - 1 : keys_.size() / row_length_},
                                 {"row_length", row_length_},
                                 {"step", step_},
                                 {"windows", windows_},
                                 {"list", list_.region.address},
                                 {"tile", pass_threads_ * pass_items_},
                                 {"room", room_},
                                 {"shortest_piece", shortest_piece_},
                                 {"shift", pass.shift}};
      Binding{runtime_, nullptr, {}}.dispatch(shader, some, passed, touched);
    });
  }

  STREAMDSL_DETAIL_COLD void write(glsl::Module& module, const Skeleton& skeleton) const {
    const char* const file = glsl::embedded::sort_segments;
    module.parameters(
        {"keys", "sorted_keys", "counts", "bounds", "firsts", "list"},
        {"first", "segments", "row_length", "step", "windows", "room", "shortest_piece", "tile", "shift"});
    module.include(file, has_bounds() ? "bounds" : "rows");
    if (skeleton == survey) {
      module.include_all(file, {"pieces", "survey"}, Type::none);
      return;
    }
    write_sort_keys(module, key_, SortOrder::ascending);
    module.constant("ITEMS", skeleton == sort_short ? short_items_ : pass_items_);
    if (skeleton == sort_short) {
      write_network(module, target_.tuning.short_segment_run_bytes / key_bytes_);
      module.include_all(glsl::embedded::sort_short,
                         {"places", has_bounds() ? "spans_of_bounds" : "spans_of_rows", "sort_short"}, Type::none);
      return;
    }
    module.has_loops = true;
    module.include_all(file, {"pieces", "passes"}, Type::none);
    if (skeleton == move_pieces) {
      const bool subgroups = has_subgroups(target_, pass_threads_);
      write_teams(module, subgroups);
      module.write({"#define CREW_BARRIER ",
                    subgroups && target_.subgroup_size >= crew ? "subgroupBarrier()" : "barrier()", "\n"});
      module.include(file, "totals");
      write_group_scan(module, subgroups);
    }
    module.include(file, skeleton.name);
  }

  Runtime& runtime_;
  const Region& keys_;
  const Region& bounds_;
  std::int64_t row_length_;
  Type key_;
  Window firsts_;
  Window list_;
  const glsl::Target& target_ = runtime_.target();
  std::int64_t key_bytes_ = most(4, size_of(key_));
  std::int64_t short_items_ = target_.tuning.short_segment_bytes / key_bytes_;
  std::int64_t short_threads_ =
      glsl::fitting_threads(target_, target_.tuning.short_segment_threads, short_items_*(key_bytes_ + 2) + 4);
  std::int64_t room_ = short_threads_ * short_items_;
  // The crews' counts take half of the shared memory at most, and a few smaller tables 2 KiB.
  std::int64_t pass_threads_ = glsl::fitting_threads(target_, digits, 2 * crew_bytes / crew);
  std::int64_t pass_items_ =
      least(target_.tuning.long_segment_bytes, (target_.shared_bytes - 2048) / pass_threads_ - crew_bytes / crew) /
      key_bytes_;
  std::int64_t shortest_piece_ = most(2 * room_, keys_.size() / target_.tuning.long_segment_pieces);
  std::int64_t step_ = choose_step();
  std::int64_t windows_ = divide_up(keys_.size(), step_);
};

STREAMDSL_DETAIL_ENTRY void sort_segments(Runtime& runtime, const Written& keys, const Written& bounds,
                                          std::int64_t row_length, Type key) {
  SegmentSorter(runtime, keys.region, bounds.region, row_length, key).sort();
}

}  // namespace streamdsl::detail::vulkan
