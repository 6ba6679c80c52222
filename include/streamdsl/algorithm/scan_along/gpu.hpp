// Scans columns, with a thread for each piece of one.
#pragma once

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/scan_along/columns.hpp"
#include "streamdsl/runtime/glsl/embedded/scan_columns.hpp"

namespace streamdsl::detail::vulkan {

class ColumnScanner {
 public:
  ColumnScanner(Runtime& runtime, const OperatorInfo& op) : runtime_(runtime), op_(op) {}

  // Whole columns are read only once, so they stay whole if there are enough to fill the device.
  [[nodiscard]] std::int64_t piece_length(const Axes& extents, int axis) const {
    const bool whole =
        extents[axis] <= tuning_.longest_column && extents.product() / extents[axis] >= tuning_.many_columns;
    return whole ? extents[axis] : tuning_.column_piece;
  }

  STREAMDSL_DETAIL_COLD void run(const ColumnPass& pass) const {
    const Pipeline& shader = pipeline(pass.source);
    const Axes& extents = pass.source.extents;
    const int axis = pass.columns.axis;
    Axes piece = Axes::filled(extents.rank, 1);
    piece[axis] = pass.piece_length;
    const Boxes boxes(extents, piece, least(most_instances, threads_ * runtime_.target().group_count));
    const auto extent = [&](int number) { return number < extents.rank ? extents[number] : 1; };
    const Region out = pass.out != nullptr ? *pass.out : Region{};
    const Region& pieces = pass.pieces.region;
    const Access touched = pass.out == nullptr ? writing(pieces) : reading(pieces);
    for (std::int64_t number = 0; number < boxes.size(); ++number) {
      const Binding binding{runtime_, &pass.source, boxes[number], 0, &op_};
      const Box& box = binding.box;
      const Parameters passed = {{"results", out.address_of(box.corner)},
                                 {"result_step", out.strides[axis] * out.element_size},
                                 {"pieces", pieces.address_of(box.first_unit)},
                                 {"has_starts", pass.out != nullptr && pass.pieces.buffer},
                                 {"writes", pass.out == nullptr      ? totals
                                            : pass.columns.inclusive ? inclusive
                                                                     : exclusive},
                                 {"axis", axis},
                                 {"piece_length", pass.piece_length},
                                 {"column_length", box.extents[axis]},
                                 {"extent1", extent(1)},
                                 {"extent2", extent(2)},
                                 {"extent3", extent(3)}};
      binding.dispatch(shader, divide_up(box.units.product(), threads_), passed, {writing(out), touched});
    }
  }

 private:
  // What a pass writes.
  static constexpr int totals = 0;
  static constexpr int inclusive = 1;
  static constexpr int exclusive = 2;

  [[nodiscard]] STREAMDSL_DETAIL_COLD const Pipeline& pipeline(const Launch& source) const {
    constexpr Skeleton skeleton("scan_columns", Skeleton::Loops::short_ones);
    return Variant{runtime_, skeleton, &source, &op_}.pipeline(threads_, [&](glsl::Module& module) {
      const ir::Resource& element = op_.kernel->program->resources[0];
      const bool light = op_.kernel->profile.cost + source.kernel->profile.cost <= tuning_.light_cost;
      write_element(module, element);
      write_source(module, source.kernel);
      write_operator(module, *op_.kernel->program);
      write_initial_value(module, element);
      module.parameters(
          {"results", "pieces"},
          {"has_starts", "writes", "axis", "piece_length", "column_length", "extent1", "extent2", "extent3"},
          {"result_step"});
      module.constant("ELEMENT_BYTES", element.element_size);
      module.constant("BATCH", light ? most(1, tuning_.fold_batch_bytes / glsl::held_bytes(element)) : 1);
      module.constant("TOTALS", totals);
      module.constant("INCLUSIVE", inclusive);
      module.include(glsl::embedded::scan_columns, "scan_columns");
    });
  }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const glsl::Tuning& tuning_ = runtime_.target().tuning;
  std::int64_t threads_ = glsl::fitting_threads(runtime_.target(), tuning_.threads, 1);
};

STREAMDSL_DETAIL_ENTRY void scan_columns(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                         const Written& out, Columns columns) {
  scan_in_pieces(runtime, ColumnScanner(runtime, op), source, out.region, columns);
}

}  // namespace streamdsl::detail::vulkan
