// Counts how often a source gives each index.
#pragma once

#include <cstdint>

#include "streamdsl/glsl/embedded/histogram.hpp"
#include "streamdsl/glsl/packed.hpp"
#include "streamdsl/glsl/splice.hpp"
#include "streamdsl/vulkan/primitive.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline void write_histogram(glsl::Module& module, const KernelInfo& source, std::int64_t cells) {
  const bool light = source.profile.cost <= glsl::tuning::light_cost;
  const bool packs = light && glsl::is_worth_packing(*source.program);
  write_element(module, source.program->resources[0]);
  write_source(module, &source);
  if (packs) {
    module.argument(glsl::Quantity::is_packed, Type::u32);
    write_packed_moves(module, *source.program, true);
    module.include(glsl::embedded::histogram, "source_four");
  }
  module.customs({"counts"}, {"bins", "copy_shift", "tile", "may_carry"});
  module.write({"#define PACKS ", packs ? 1 : 0, "\n"});
  module.constant("CELLS", cells);
  module.constant("BATCH", light ? glsl::tuning::histogram_batch : 1);
  module.include(glsl::embedded::histogram, "histogram");
}

// The source gives int32, and the counts are uint64.
STREAMDSL_DETAIL_COLD inline void histogram(Runtime& runtime, const Launch& source, Buffer& counts) {
  constexpr std::int64_t banks = 32;
  const glsl::Target& target = runtime.target();
  const std::int64_t threads = glsl::fitting_threads(target, glsl::tuning::histogram_threads, 1);
  const std::int64_t cells = least(glsl::tuning::histogram_cells, target.shared_bytes / 4);
  const Pipeline& shader =
      Variant(runtime, Primitive::histogram, &source, nullptr).pipeline(threads, [&](glsl::Module& module) {
        write_histogram(module, *source.kernel, cells);
      });

  // Long tiles repay the clearing and adding up of the cells, as long as there are enough of them.
  const std::int64_t size = source.extents.product();
  const std::int64_t step = 4 * threads * glsl::tuning::histogram_batch;
  const std::int64_t tile =
      divide_up(least(divide_up(size, glsl::tuning::histogram_groups), threads * glsl::tuning::histogram_items), step) *
      step;
  const auto bins = static_cast<std::int64_t>(counts.bytes() / 8);
  const int copy_shift = floor_log2(most(1, least(banks, cells / (bins + 1))));
  const bool may_carry = word(size) >= target.narrow_span;
  const Boxes boxes = tiled_boxes(source.extents, tile, target.group_count);
  runtime.zero(counts);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &source, boxes[number]};
    binding.dispatch(shader, divide_up(binding.box.units.product(), tile),
                     {counts.address(), word(bins), word(copy_shift), word(tile), may_carry}, {writing(counts)});
  }
}

}  // namespace streamdsl::detail::vulkan
