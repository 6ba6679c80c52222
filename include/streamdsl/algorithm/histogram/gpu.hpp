// Counts how often a source gives each index.
#pragma once

#include "streamdsl/algorithm/scatter/gpu_atomics.hpp"
#include "streamdsl/runtime/glsl/embedded/histogram.hpp"
#include "streamdsl/runtime/glsl/packed.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline void write_histogram(glsl::Module& module, const KernelInfo& source, std::int64_t cells) {
  const bool light = source.profile.cost <= module.target.tuning.light_cost;
  const bool packs = light && glsl::is_worth_packing(*source.program);
  write_element(module, source.program->resources[0]);
  write_source(module, &source);
  if (packs) {
    module.argument(glsl::Quantity::is_packed, Type::u32);
    write_packed_moves(module, *source.program, true);
    module.include(glsl::embedded::histogram, "source_four");
  }
  module.parameters({"counts"}, {"bins", "copy_shift", "tile", "may_carry"});
  module.write({"#define PACKS ", packs ? 1 : 0, "\n"});
  module.constant("CELLS", cells);
  module.constant("BATCH", light ? module.target.tuning.histogram_batch : 1);
  module.include(glsl::embedded::histogram, "histogram");
}

// Sets or adds to the counts.
STREAMDSL_DETAIL_COLD inline void widen_counts(Runtime& runtime, const Region& narrow, const Region& counts,
                                               bool adds) {
  constexpr Skeleton skeleton("widen_counts");
  const std::int64_t items = runtime.target().tuning.items;
  const std::int64_t threads = glsl::fitting_threads(runtime.target(), runtime.target().tuning.threads, 1);
  const Pipeline& shader = Variant{runtime, skeleton, nullptr}.pipeline(threads, [&](glsl::Module& module) {
    module.parameters({"narrow", "counts"}, {"bins", "first", "adds"});
    module.constant("ITEMS", items);
    module.include(glsl::embedded::histogram, "widen_counts");
  });
  in_dispatches(runtime, divide_up(counts.size(), items * threads), [&](std::int64_t first, std::int64_t groups) {
    const Parameters passed = {{"narrow", narrow.address},
                               {"counts", counts.address},
                               {"bins", counts.size()},
                               {"first", first},
                               {"adds", adds}};
    Binding{runtime, nullptr, {}}.dispatch(shader, groups, passed, {reading(narrow), writing(counts)});
  });
}

// Atomics are fast only while their counts stay in the cache, so they count in 32 bits, which no box can overflow.
STREAMDSL_DETAIL_COLD inline void count_many_bins(Runtime& runtime, const Launch& source, const Written& counts) {
  constexpr Accumulation ones{ir::Atomic::add, Type::u32, 1, 0};
  if (source.extents.product() < counts.region.size()) {
    // So few indices would not repay a pass over the bins, and go straight to the counts' lower words.
    runtime.zero(*counts.buffer);
    accumulate(runtime, source, ones, {counts.region.address, sizeof(std::uint32_t), counts.region.extents, {2}});
    return;
  }
  const Accumulator accumulator(runtime, source, ones);
  const Boxes boxes = accumulator.boxes();
  const Window narrow = allocate_window(runtime, sizeof(std::uint32_t), counts.region.extents);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    runtime.zero(*narrow.buffer);
    accumulator.apply(boxes[number], narrow.region);
    widen_counts(runtime, narrow.region, counts.region, number != 0);
  }
}

STREAMDSL_DETAIL_ENTRY void histogram(Runtime& runtime, const Launch& source, const Written& counts) {
  constexpr Skeleton skeleton("histogram");
  constexpr std::int64_t banks = 32;
  const glsl::Target& target = runtime.target();
  const std::int64_t threads = glsl::fitting_threads(target, target.tuning.histogram_threads, 1);
  const std::int64_t cells = least(target.tuning.histogram_cells, target.shared_bytes / 4);
  const std::int64_t bins = counts.region.size();
  if (bins >= cells) {
    count_many_bins(runtime, source, counts);
    return;
  }
  const Pipeline& shader = Variant{runtime, skeleton, &source}.pipeline(
      threads, [&](glsl::Module& module) { write_histogram(module, *source.kernel, cells); });

  // Long tiles repay the clearing and adding up of the cells, as long as there are enough of them.
  const std::int64_t size = source.extents.product();
  const std::int64_t step = 4 * threads * target.tuning.histogram_batch;
  const std::int64_t tile =
      round_up(least(divide_up(size, target.tuning.histogram_groups), threads * target.tuning.histogram_items), step);
  const int copy_shift = floor_log2(most(1, least(banks, cells / (bins + 1))));
  const bool may_carry = word(size) >= target.narrow_span;
  const Boxes boxes = tiled_boxes(source.extents, tile, target.group_count);
  runtime.zero(*counts.buffer);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &source, boxes[number]};
    const Parameters passed = {{"counts", counts.region.address},
                               {"bins", bins},
                               {"copy_shift", copy_shift},
                               {"tile", tile},
                               {"may_carry", may_carry}};
    binding.dispatch(shader, divide_up(binding.box.units.product(), tile), passed, {writing(counts.region)});
  }
}

}  // namespace streamdsl::detail::vulkan
