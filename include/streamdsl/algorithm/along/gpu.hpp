// Takes each row through every step of a RowProgram while it is in the registers of a few threads.
#pragma once

#include <bit>

#include "streamdsl/algorithm/along/gpu_steps.hpp"
#include "streamdsl/algorithm/common/gpu_dispatch.hpp"

namespace streamdsl::detail::vulkan {

class RowFolder {
 public:
  STREAMDSL_DETAIL_COLD RowFolder(Runtime& runtime, const Launch& launch, const FusedRows& rows)
      : runtime_(runtime), launch_(launch), rows_(rows), length_(launch.extents[rows.axis]) {
    const glsl::Tuning& tuning = runtime.target().tuning;
    const std::int64_t most_items = least(tuning.row_items, tuning.row_bytes / rows.held_bytes);
    const std::int64_t usual_lanes = rows.is_dense ? tuning.row_neighbours / width_ : 1;
    items_ = length_ <= longest_fixed ? length_ : 8;
    while (lanes_for(items_) > usual_lanes && 2 * items_ <= most_items) {
      items_ *= 2;
    }
    lanes_ = lanes_for(items_);
    // Items past the end cost as much arithmetic as the others.
    if (const std::int64_t fewer = items_ / 4 * 3; fewer % width_ == 0 && fewer * lanes_ >= length_) {
      items_ = fewer;
    }
    // A group of the shortest rows would end before the next could start.
    const std::int64_t usual_threads = tuning.row_threads * (length_ <= longest_fixed ? 2 : 1);
    threads_ = most(least(usual_threads, floor_power_of_two(runtime.target().group_size)),
                    lanes_ * (rows.is_dense ? 1 : tuning.rows_abreast));
  }

  STREAMDSL_DETAIL_COLD void fold() const {
    const Pipeline& shader = pipeline();
    const std::int64_t rows_in_group = threads_ / lanes_;
    Axes starts = launch_.extents;
    starts[rows_.axis] = 1;
    const Boxes boxes = tiled_boxes(starts, rows_in_group, runtime_.target().group_count);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      Binding binding{runtime_, &launch_, boxes[number]};
      binding.box.extents[rows_.axis] = length_;
      binding.dispatch(shader, divide_up(binding.box.units.product(), rows_in_group),
                       {{"row_length", length_}, {"lane_shift", floor_log2(lanes_)}});
    }
  }

 private:
  static constexpr Skeleton skeleton{"fold_rows"};
  static constexpr std::int64_t longest_fixed = 4;  // Up to this length, each has a shader of its own.

  // With 8 items or more, each lane has at least one quad.
  [[nodiscard]] std::int64_t lanes_for(std::int64_t items) const {
    return static_cast<std::int64_t>(std::bit_ceil(word(divide_up(length_, items))));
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
    const bool quads = width_ == 4;
    std::uint64_t traits = ir::mix(ir::mix(word(items_), word(threads_)),
                                   word(rows_.axis << 2 | (rows_.is_dense ? 2 : 0) | (quads ? 1 : 0)));
    for (int number = 0; number < rows_.program->parameters.size; ++number) {
      traits = ir::mix(traits, glsl::varies_along(launch_, number, rows_.axis) ? 1 : 0);
    }
    return Variant{runtime_, skeleton, &launch_, nullptr, traits}.pipeline(threads_, [&](glsl::Module& module) {
      if (length_ <= longest_fixed) {
        module.constant("ROW_LENGTH", length_);
        module.constant("LANE_SHIFT", 0);
      } else {
        module.parameters({}, {"row_length", "lane_shift"});
        module.write({"#define ROW_LENGTH args.row_length\n#define LANE_SHIFT args.lane_shift\n"});
      }
      module.argument(glsl::Quantity::count, Type::u32);
      module.constant("AXIS", rows_.axis);
      module.constant("ITEMS", items_);
      module.constant("WIDTH", width_);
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
  const FusedRows& rows_;
  std::int64_t length_;
  std::int64_t width_ = moves_quads() ? 4 : 1;
  std::int64_t items_ = 0;
  std::int64_t lanes_ = 0;
  std::int64_t threads_ = 0;
};

STREAMDSL_DETAIL_ENTRY void fold_rows(Runtime& runtime, const Launch& launch, const FusedRows& rows,
                                      const Written& /*last_output*/) {
  RowFolder(runtime, launch, rows).fold();
}

}  // namespace streamdsl::detail::vulkan
