// Turns launches into dispatches.
#pragma once

#include <bit>
#include <cstdint>

#include "streamdsl/glsl/kernel.hpp"
#include "streamdsl/ir/hash.hpp"
#include "streamdsl/vulkan/binding.hpp"

namespace streamdsl::detail::vulkan {

class VulkanBackend final : public Runtime {
 public:
  using Runtime::Runtime;

  STREAMDSL_DETAIL_SMALL void launch(const Launch& launch) override {
    using Kind = glsl::Mapping::Kind;
    if (instruments(launch)) {
      diagnostics().launch(launch);
      return;
    }
    const Pipeline& pipeline = pipeline_for(*launch.kernel, needs_wide_offsets(launch, target()));
    const glsl::Mapping& mapping = pipeline.interface.mapping;
    const int rank = launch.extents.rank;
    Axes unit = mapping.kind == Kind::grouped ? launch.kernel->program->group : Axes::filled(rank, 1);
    int tile_shift = 0;
    if (mapping.kind == Kind::tiled) {
      tile_shift = choose_tile_shift(launch.extents[rank - 2], launch.extents[rank - 1], mapping);
      unit[rank - 2] = mapping.instances() >> tile_shift;
      unit[rank - 1] = std::int64_t{1} << tile_shift;
    }
    const std::int64_t units_per_group = mapping.kind == Kind::flat ? mapping.instances() : 1;
    const Boxes boxes(launch.extents, unit, least(most_instances, target().group_count * units_per_group));
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{*this, &launch, boxes[number], tile_shift};
      binding.dispatch(pipeline, divide_up(binding.box.units.product(), units_per_group));
    }
  }

  const Pipeline& pipeline_for(const KernelInfo& kernel, bool wide) {
    const std::uint64_t key =
        ir::mix(kernel.program->hash, 2 * static_cast<std::uint64_t>(kernel.rank) + (wide ? 1 : 0));
    const Pipeline* const found = find_pipeline(key);
    return found != nullptr
               ? *found
               : add_pipeline(key, glsl::write_kernel(*kernel.program, kernel.profile, kernel.rank, target(), wide));
  }

 private:
  // A tile takes the shape of a domain that is narrow or low, so that few threads idle.
  static int choose_tile_shift(std::int64_t rows, std::int64_t columns, const glsl::Mapping& mapping) {
    const auto bits = [](std::int64_t count) {
      return std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(count)));
    };
    const int filling = bits(mapping.threads) - bits(divide_up(rows, mapping.items));
    return static_cast<int>(least(bits(columns), most(mapping.tile_shift, filling)));
  }
};

}  // namespace streamdsl::detail::vulkan
