// Copies the elements of a source that pass a predicate, in one pass.
#pragma once

#include <cstdint>
#include <memory>

#include "streamdsl/vulkan/scan.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline void write_filter(glsl::Module& module, const glsl::Tiling& tiling,
                                               const KernelInfo& source, const KernelInfo& predicate) {
  write_tile(module, tiling, source.program->resources[0], &source, predicate);
  write_predicate(module, *predicate.program);
  module.custom(0, Type::u64, "kept");
  module.custom(4, Type::u32, "capacity");
  module.include(glsl::embedded::scan, "counts");
  write_group_scan(module, tiling.subgroups);
  module.include(glsl::embedded::scan, "total_of_kept");
  write_look_back(module, tiling);
  module.include(glsl::embedded::scan, "filter");
}

// Waits, and returns how many passed, or 2^31 if that is fewer. Those past the capacity are dropped.
STREAMDSL_DETAIL_COLD inline std::int64_t filter(Runtime& runtime, const Launch& source, const OperatorInfo& predicate,
                                                 std::uint64_t out, std::int64_t capacity) {
  const ir::Resource& element = source.kernel->program->resources[0];
  const glsl::Tiling tiling(runtime.target(), element);
  const Pipeline& shader =
      Variant(runtime, Primitive::filter, &source, &predicate).pipeline(tiling.threads, [&](glsl::Module& module) {
        write_filter(module, tiling, *source.kernel, *predicate.kernel);
      });
  const Boxes boxes = tiled_boxes(source.extents, tiling.tile(), longest_chain(runtime.target()));
  std::uint32_t kept = 0;
  Readback readback(runtime, sizeof kept);
  const std::shared_ptr<Buffer> statuses = blank_statuses(runtime, count_tiles(boxes, tiling.tile()));
  std::int64_t first_tile = 0;
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &source, boxes[number], 0, &predicate};
    const std::int64_t tiles = divide_up(binding.box.units.product(), tiling.tile());
    binding.dispatch(shader, tiles, {readback.address(), out, statuses->address(), word(first_tile), word(capacity)},
                     {writing(out, word(capacity) * element.element_size), writing(*statuses)});
    first_tile += tiles;
  }
  readback.read(&kept);
  return kept;
}

}  // namespace streamdsl::detail::vulkan
