// Folds the segments of a source along one axis.
#pragma once

#include "streamdsl/algorithm/reduce/gpu.hpp"
#include "streamdsl/algorithm/reduce_into/passes.hpp"
#include "streamdsl/runtime/glsl/embedded/fold_axis.hpp"

namespace streamdsl::detail::vulkan {

class AxisFolder : Folder {
 public:
  using Folder::Folder;

  [[nodiscard]] STREAMDSL_DETAIL_COLD AxisFold plan(const Axes& extents, int axis, std::int64_t factor) const {
    const std::int64_t lanes = lanes_for(extents, axis, factor);
    const std::int64_t items = op_.commutes() || lanes == 1 ? tuning_.axis_items : tuning_.fold_items;
    const bool is_large =
        lanes > 1 && row_width(extents, axis) > 1 && extents.product() >> tuning_.axis_busy_shift != 0;
    return {axis, factor, least(factor, lanes * items * (is_large ? 2 : 1))};
  }

  STREAMDSL_DETAIL_COLD void fold(const Launch& source, const AxisFold& fold, bool is_last, std::uint64_t out) const {
    const Pipeline& shader = shader_for(source);
    const std::int64_t lanes = lanes_for(source.extents, fold.axis, fold.factor);
    const std::int64_t width = row_width(source.extents, fold.axis);
    const std::int64_t room = threads_ / lanes;
    const std::int64_t abreast = lanes > 1 && width <= least(room, tuning_.axis_columns) ? room / width * width : room;
    const Boxes boxes = tiled_boxes(fold.result(source.extents), abreast, runtime_.target().group_count);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      // The box counts results, but the shader finds its way from the corner of the whole source.
      const Box box{boxes[number].first_unit, boxes[number].units, Axes::filled(source.extents.rank, 0),
                    source.extents};
      const Access results = writing(out, bytes(box.units.product()));
      const Parameters passed = {{"results", out},
                                 {"axis", fold.axis},
                                 {"factor", fold.factor},
                                 {"segment_length", fold.length},
                                 {"segments", fold.segments()},
                                 {"lane_shift", floor_log2(lanes)},
                                 {"abreast", abreast},
                                 {"gap", width == 1 || lanes == 1 ? 1 : abreast},
                                 {"is_last", is_last}};
      Binding{runtime_, &source, box, 0, &op_}.dispatch(shader, divide_up(box.units.product(), abreast), passed,
                                                        {results});
      out = results.end;
    }
  }

 private:
  static constexpr Skeleton skeleton{"fold_axis"};

  // On an axis before the last, a group takes a few columns, and its lanes take turns in their rows.
  [[nodiscard]] std::int64_t lanes_for(const Axes& extents, int axis, std::int64_t factor) const {
    if (const std::int64_t width = row_width(extents, axis); width != 1) {
      const std::int64_t wanted = op_.commutes() ? factor / tuning_.fold_items : 1;
      return floor_power_of_two(most(1, least(wanted, threads_ / least(width, tuning_.axis_columns))));
    }
    constexpr std::int64_t sector_lanes = 8;
    return floor_power_of_two(
        least(threads_, most(factor / tuning_.fold_items, least(sector_lanes, most(1, factor / 2)))));
  }

  STREAMDSL_DETAIL_COLD const Pipeline& shader_for(const Launch& source) const {
    const auto write_corner = [&](glsl::Module& module) {
      glsl::Text corner = "";
      for (int axis = 0; axis < max_rank; ++axis) {
        const bool exists = axis < source.kernel->rank;
        glsl::extend(corner, ", ", {exists ? module.argument(glsl::Quantity::first_group, Type::u32, -1, axis) : "0u"});
      }
      module.write({"#define CORNER uvec4(", corner, ")\n"});
    };
    return pipeline(skeleton, glsl::embedded::fold_axis, &source,
                    {"axis", "factor", "segment_length", "segments", "lane_shift", "abreast", "gap"}, write_corner);
  }
};

STREAMDSL_DETAIL_ENTRY void reduce_blocks(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                          const Written& out, const KernelInfo* copy) {
  const AxisFolder folder(runtime, op);
  fold_in_passes(
      runtime, source, out.region, copy, [&](const auto&... shape) { return folder.plan(shape...); },
      [&](const auto&... pass) { folder.fold(pass...); });
}

STREAMDSL_DETAIL_ENTRY void reduce_to_one(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                          const Written& out) {
  Reducer(runtime, op).reduce(source, out.region.address);
}

}  // namespace streamdsl::detail::vulkan
