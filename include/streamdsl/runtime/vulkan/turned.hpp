// Dispatches a launch in tiles that suit a transposed or permuted operand.
#pragma once

#include "streamdsl/backend/tiling.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/runtime/glsl/kernel.hpp"
#include "streamdsl/runtime/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

// A byte for each axis: the bit at which its coordinate starts, in the number of an instance within a tile.
inline std::uint32_t lowest_bits(const Axes& sides, const Axes& order) {
  std::uint32_t word = 0;
  int bit = 0;
  for (int place = order.rank - 1; place >= 0; --place) {
    word |= static_cast<std::uint32_t>(bit) << 8 * order[place];
    bit += floor_log2(sides.values[order[place]]);
  }
  return word;
}

STREAMDSL_DETAIL_COLD inline const Pipeline& turned_pipeline(Runtime& runtime, const Launch& launch,
                                                             std::uint64_t turned) {
  const KernelInfo& kernel = *launch.kernel;
  const glsl::Target& target = runtime.target();
  const bool wide = needs_wide_offsets(launch, target);
  const std::uint64_t key =
      ir::mix(ir::mix(ir::hash_text(kernel.program->hash, wide ? "wide and turned" : "turned"), turned),
              static_cast<std::uint64_t>(kernel.rank));
  if (const Pipeline* const found = runtime.find_pipeline(key)) {
    return *found;
  }
  const glsl::Mapping mapping = glsl::turned_mapping(*kernel.program, kernel.profile, turned, target);
  return runtime.add_pipeline(key, glsl::write_mapped(*kernel.program, kernel.rank, mapping, target, wide));
}

STREAMDSL_DETAIL_COLD inline void launch_turned(Runtime& runtime, const Launch& launch) {
  const Tiling tiling(launch);
  const Pipeline& pipeline = turned_pipeline(runtime, launch, tiling.turned);
  const Axes sides = tiling.sides(pipeline.interface.mapping.instances());
  std::uint32_t side_bits = 0;
  for (int axis = 0; axis < sides.rank; ++axis) {
    side_bits |= static_cast<std::uint32_t>(floor_log2(sides[axis])) << 8 * axis;
  }
  const Parameters passed = {{"side_bits", side_bits},
                             {"own_order", lowest_bits(sides, tiling.own_order)},
                             {"other_order", lowest_bits(sides, tiling.other_order)}};
  const Boxes boxes(launch.extents, sides, least(most_instances, runtime.target().group_count));
  follow(runtime, launch);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &launch, boxes[number]};
    binding.dispatch(pipeline, binding.box.units.product(), passed);
  }
}

}  // namespace streamdsl::detail::vulkan
