// Copies the elements of a source that pass a predicate, in one pass.
#pragma once

#include <memory>

#include "streamdsl/algorithm/scan/gpu.hpp"
#include "streamdsl/runtime/vulkan/backend.hpp"
#include "streamdsl/runtime/vulkan/readback.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline void write_filter(glsl::Module& module, const glsl::Tiling& tiling,
                                               const ir::Resource& result, const KernelInfo& source,
                                               const KernelInfo& predicate) {
  write_tile(module, tiling, result, &source, predicate);
  const glsl::Text call = write_operation(module, *predicate.program, "kept");
  module.write({"bool keeps(Element left) {\n  bool kept0 = false;\n  ", call, "\n  return kept0;\n}\n\n"});
  module.parameters({"kept"}, {"capacity"});
  module.include(glsl::embedded::scan, "counts");
  write_group_scan(module, tiling.subgroups);
  module.include(glsl::embedded::scan, "total_of_kept");
  write_look_back(module, tiling);
  module.include(glsl::embedded::scan, "filter");
}

// It counts up to 2^31.
STREAMDSL_DETAIL_ENTRY void filter(Runtime& runtime, const Launch& source, const OperatorInfo& predicate,
                                   const Written& out, Answer passed, const KernelInfo* copy) {
  constexpr Skeleton skeleton("filter", Skeleton::Loops::short_ones);
  // The data decides whether the result is copied, and must not decide when something compiles.
  pipeline_for(runtime, *copy, false);
  if (source.extents.product() == 0) {
    return;
  }
  const glsl::Tiling tiling(runtime.target(), source.kernel->program->resources[0]);
  const ir::Resource& result = copy->program->resources[0];
  const Pipeline& shader = Variant{runtime, skeleton, &source, &predicate, word(result.field_count)}.pipeline(
      tiling.threads,
      [&](glsl::Module& module) { write_filter(module, tiling, result, *source.kernel, *predicate.kernel); });
  const Boxes boxes = tiled_boxes(source.extents, tiling.tile(), longest_chain(runtime.target()));
  std::uint32_t kept = 0;
  Readback readback(runtime, sizeof kept);
  const std::shared_ptr<Buffer> statuses = blank_statuses(runtime, count_tiles(boxes, tiling.tile()));
  std::int64_t first_tile = 0;
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &source, boxes[number], 0, &predicate};
    const std::int64_t tiles = divide_up(binding.box.units.product(), tiling.tile());
    const Parameters named = {{"kept", readback.address()},
                              {"results", out.region.address},
                              {"statuses", statuses->address()},
                              {"first_tile", first_tile},
                              {"capacity", out.region.size()}};
    binding.dispatch(shader, tiles, named,
                     {writing(out.region), writing(*statuses), writing(readback.address(), sizeof kept)});
    first_tile += tiles;
  }
  readback.read(&kept);
  *static_cast<std::int64_t*>(passed.to) = kept;
}

}  // namespace streamdsl::detail::vulkan
