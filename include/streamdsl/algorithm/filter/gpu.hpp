// Copies the elements of a source that pass a predicate, in one pass.
#pragma once

#include <memory>

#include "streamdsl/algorithm/filter/predicate.hpp"
#include "streamdsl/algorithm/scan/gpu.hpp"
#include "streamdsl/runtime/vulkan/backend.hpp"
#include "streamdsl/runtime/vulkan/readback.hpp"

namespace streamdsl::detail::vulkan {

// Writes the tile, and test_run. An element's neighbour may lie in the tiles of another dispatch.
STREAMDSL_DETAIL_COLD inline void write_tested_tile(glsl::Module& module, const glsl::Tiling& tiling,
                                                    const ir::Resource& result, const KernelInfo& source,
                                                    const OperatorInfo& predicate) {
  const bool neighbours = compares_neighbours(predicate);
  write_tile(module, tiling, result, &source, *predicate.kernel,
             neighbours ? glsl::Reach::all_tiles : glsl::Reach::own_tiles);
  const glsl::Text call = write_operation(module, *predicate.kernel->program, "kept");
  module.write(
      {"bool keeps(Element left, Element right) {\n  bool kept0 = false;\n  ", call, "\n  return kept0;\n}\n\n"});
  module.flag("NEIGHBOURS", neighbours);
  module.include(glsl::embedded::scan, "test_run");
}

STREAMDSL_DETAIL_COLD inline void write_filter(glsl::Module& module, const glsl::Tiling& tiling) {
  module.parameters({"kept", "positions"}, {"capacity", "has_positions"});
  module.include(glsl::embedded::scan, "counts");
  write_group_scan(module, tiling.subgroups);
  module.include(glsl::embedded::scan, "total_of_kept");
  write_look_back(module, tiling);
  module.include(glsl::embedded::scan, "filter");
}

// It counts up to 2^31.
STREAMDSL_DETAIL_ENTRY void filter(Runtime& runtime, const Launch& source, const OperatorInfo& predicate,
                                   const Written& out, const Written& positions, Answer passed,
                                   const KernelInfo* copy) {
  constexpr Skeleton skeleton("filter", Skeleton::Loops::short_ones);
  // The data decides whether the result is copied, and must not decide when something compiles.
  pipeline_for(runtime, *copy, false);
  if (source.extents.product() == 0) {
    return;
  }
  const ir::Resource& result = copy->program->resources[0];
  const glsl::Tiling tiling(runtime.target(), source.kernel->program->resources[0]);
  const std::uint64_t traits = word(result.field_count);
  const Pipeline& shader =
      Variant{runtime, skeleton, &source, &predicate, traits}.pipeline(tiling.threads, [&](glsl::Module& module) {
        write_tested_tile(module, tiling, result, *source.kernel, predicate);
        write_filter(module, tiling);
      });
  const Boxes boxes = tiled_boxes(source.extents, tiling.tile(), longest_chain(runtime.target()));
  std::uint32_t kept = 0;
  Readback readback(runtime, sizeof kept);
  const std::shared_ptr<Buffer> statuses = blank_statuses(runtime, count_tiles(boxes, tiling.tile()));
  std::int64_t first_tile = 0;
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Box box = boxes[number];
    const Binding binding{runtime, &source, compares_neighbours(predicate) ? whole_box(source.extents) : box, 0,
                          &predicate};
    const std::int64_t tiles = divide_up(box.units.product(), tiling.tile());
    const Parameters named = {{"kept", readback.address()},
                              {"results", out.region.address},
                              {"positions", positions.region.address},
                              {"has_positions", positions.buffer != nullptr},
                              {"statuses", statuses->address()},
                              {"first_tile", first_tile},
                              {"capacity", out.region.size()}};
    binding.dispatch(
        shader, tiles, named,
        {writing(out.region), writing(positions.region), writing(*statuses), writing(readback.address(), sizeof kept)});
    first_tile += tiles;
  }
  readback.read(&kept);
  *static_cast<std::int64_t*>(passed.to) = kept;
}

}  // namespace streamdsl::detail::vulkan
