// Takes each row through every step of a RowProgram while it is in the registers of a few threads.
#pragma once

#include <bit>

#include "streamdsl/algorithm/along/gpu_steps.hpp"
#include "streamdsl/algorithm/common/gpu_dispatch.hpp"

namespace streamdsl::detail::vulkan {

class RowFolder {
 public:
  STREAMDSL_DETAIL_COLD RowFolder(Runtime& runtime, const Launch& launch, const Rows& rows)
      : runtime_(runtime), launch_(launch), rows_(rows), length_(launch.extents[rows.axis]) {
    const glsl::Tuning& tuning = runtime.target().tuning;
    const std::int64_t most_items = least(tuning.row_items, tuning.row_bytes / rows.held_bytes);
    items_ = length_ <= 4 ? 4 : 8;
    while (lanes() > (rows.is_dense ? tuning.row_lanes : 1) && 2 * items_ <= most_items) {
      items_ *= 2;
    }
    threads_ = most(least(tuning.row_threads, floor_power_of_two(runtime.target().group_size)),
                    lanes() * (rows.is_dense ? 1 : tuning.rows_abreast));
  }

  STREAMDSL_DETAIL_COLD void fold() const {
    const Pipeline& shader = pipeline();
    const std::int64_t rows_in_group = threads_ / lanes();
    Axes starts = launch_.extents;
    starts[rows_.axis] = 1;
    const Boxes boxes = tiled_boxes(starts, rows_in_group, runtime_.target().group_count);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      Binding binding{runtime_, &launch_, boxes[number]};
      binding.box.extents[rows_.axis] = length_;
      binding.dispatch(shader, divide_up(binding.box.units.product(), rows_in_group),
                       {{"row_length", length_}, {"lane_shift", floor_log2(lanes())}});
    }
  }

 private:
  static constexpr Skeleton skeleton{"fold_rows"};

  // With 8 items or more, each lane has at least one quad.
  [[nodiscard]] std::int64_t lanes() const {
    return static_cast<std::int64_t>(std::bit_ceil(word(divide_up(length_, items_))));
  }

  // Whether every four neighbours of each stream that varies along a row make aligned words.
  [[nodiscard]] STREAMDSL_DETAIL_COLD bool moves_quads() const {
    bool fits = rows_.is_dense && length_ % 4 == 0;
    for (int number = 0; number < rows_.program->parameters.size; ++number) {
      const Region& region = launch_.arguments[number];
      if (is_elementwise(rows_.program->parameters[number].role) && region.strides[rows_.axis] != 0) {
        fits = fits && 4 % region.element_size == 0 && region.address % word(4 * region.element_size) == 0;
        for (int axis = 0; axis < region.extents.rank; ++axis) {
          fits = fits && (axis == rows_.axis ? region.strides[axis] == 1 : region.strides[axis] % 4 == 0);
        }
      }
    }
    return fits;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD const Pipeline& pipeline() const {
    const bool quads = moves_quads();
    std::uint64_t traits = ir::mix(ir::mix(word(items_), word(threads_)),
                                   word(rows_.axis << 2 | (rows_.is_dense ? 2 : 0) | (quads ? 1 : 0)));
    for (int number = 0; number < rows_.program->parameters.size; ++number) {
      traits = ir::mix(traits, glsl::varies_along(launch_, number, rows_.axis) ? 1 : 0);
    }
    return Variant{runtime_, skeleton, &launch_, nullptr, traits}.pipeline(threads_, [&](glsl::Module& module) {
      module.parameters({}, {"row_length", "lane_shift"});
      module.argument(glsl::Quantity::count, Type::u32);
      module.constant("AXIS", rows_.axis);
      module.constant("ITEMS", items_);
      module.constant("WIDTH", quads ? 4 : 1);
      module.flag("IS_DENSE", rows_.is_dense);
      glsl::write_position_of(module, launch_.extents.rank);
      const bool has_subgroups = glsl::has_subgroups(module.target, threads_);
      if (has_subgroups) {
        glsl::use_subgroups(module);
      }
      module.write({"#define THREAD ", glsl::thread_number(module), "\n"});
      module.include(glsl::embedded::fold_rows, has_subgroups ? "by_subgroups" : "by_barriers");
      module.include(glsl::embedded::fold_rows, "places");
      glsl::RowSteps(module, launch_, rows_, quads).write();
    });
  }

  Runtime& runtime_;
  const Launch& launch_;
  const Rows& rows_;
  std::int64_t length_;
  std::int64_t items_ = 0;
  std::int64_t threads_ = 0;
};

STREAMDSL_DETAIL_ENTRY void fold_rows(Runtime& runtime, const Launch& launch, const Rows& rows,
                                      const Written& /*last_output*/) {
  RowFolder(runtime, launch, rows).fold();
}

}  // namespace streamdsl::detail::vulkan
