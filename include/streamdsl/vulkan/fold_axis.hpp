// Folds the segments of a source along one axis.
#pragma once

#include <cstdint>

#include "streamdsl/backend/axis_fold.hpp"
#include "streamdsl/glsl/embedded/fold_axis.hpp"
#include "streamdsl/glsl/splice.hpp"
#include "streamdsl/vulkan/primitive.hpp"

namespace streamdsl::detail::vulkan {

class AxisFolder {
 public:
  STREAMDSL_DETAIL_COLD AxisFolder(Runtime& runtime, const OperatorInfo& op)
      : runtime_(runtime),
        op_(op),
        element_(op.kernel->program->resources[0]),
        threads_(glsl::fitting_threads(runtime.target(), glsl::tuning::threads, glsl::held_bytes(element_))) {}

  [[nodiscard]] STREAMDSL_DETAIL_COLD AxisFold plan(const Axes& extents, int axis, std::int64_t factor) const {
    const std::int64_t lanes = lanes_for(extents, axis, factor);
    const std::int64_t items = op_.commutes() || lanes == 1 ? glsl::tuning::axis_items : glsl::tuning::fold_items;
    return {axis, factor, least(factor, lanes * items)};
  }

  STREAMDSL_DETAIL_COLD void fold(const Launch& source, const AxisFold& fold, std::uint64_t out) const {
    const Pipeline& shader = pipeline(source);
    const std::int64_t lanes = lanes_for(source.extents, fold.axis, fold.factor);
    const Boxes boxes = tiled_boxes(fold.result(source.extents), threads_ / lanes, runtime_.target().group_count);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      // The box counts results, but the shader finds its way from the corner of the whole source.
      const Box box{boxes[number].first_unit, boxes[number].units, Axes::filled(source.extents.rank, 0),
                    source.extents};
      const Access results = writing(out, word(box.units.product()) * element_.element_size);
      Binding{runtime_, &source, box, 0, &op_}.dispatch(
          shader, divide_up(box.units.product(), threads_ / lanes),
          {out, word(fold.axis), word(fold.factor), word(fold.length), word(fold.segments()), word(floor_log2(lanes))},
          {results});
      out = results.end;
    }
  }

 private:
  // Threads share a segment only when its elements are neighbours. Otherwise they do better to take one each.
  [[nodiscard]] std::int64_t lanes_for(const Axes& extents, int axis, std::int64_t factor) const {
    for (int later = axis + 1; later < extents.rank; ++later) {
      if (extents[later] != 1) {
        return 1;
      }
    }
    constexpr std::int64_t sector_lanes = 8;
    return floor_power_of_two(
        least(threads_, most(factor / glsl::tuning::fold_items, least(sector_lanes, factor / 2))));
  }

  STREAMDSL_DETAIL_COLD const Pipeline& pipeline(const Launch& source) const {
    return Variant(runtime_, Primitive::fold_axis, &source, &op_).pipeline(threads_, [&](glsl::Module& module) {
      write_element(module, element_);
      write_operator(module, *op_.kernel->program);
      write_source(module, source.kernel);
      module.customs({"results"}, {"axis", "factor", "segment_length", "segments", "lane_shift"});
      glsl::Text corner = "";
      for (int axis = 0; axis < max_rank; ++axis) {
        const bool exists = axis < source.kernel->rank;
        glsl::extend(corner, ", ", {exists ? module.argument(glsl::Quantity::first_group, Type::u32, -1, axis) : "0u"});
      }
      module.write({"#define CORNER uvec4(", corner, ")\n"});
      module.constant("BATCH", glsl::fold_batch(element_));
      module.flag("COMMUTES", op_.commutes());
      module.include(glsl::embedded::fold_axis, "fold_axis");
    });
  }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const ir::Resource& element_;
  std::int64_t threads_;
};

}  // namespace streamdsl::detail::vulkan
