// Marks the heads of the runs and counts them. Then one pass copies the heads' keys, and another folds the values.
#pragma once

#include "streamdsl/algorithm/runs/runs.hpp"
#include "streamdsl/algorithm/scan_segments/gpu.hpp"
#include "streamdsl/runtime/glsl/embedded/runs.hpp"

namespace streamdsl::detail::vulkan {

class Runs {
 public:
  // It waits for their number.
  STREAMDSL_DETAIL_COLD Runs(Runtime& runtime, const glsl::Tiling& tiling, const Launch& keys,
                             const OperatorInfo& starts_run, const OperatorInfo& add)
      : runtime_(runtime),
        tiling_(tiling),
        keys_(keys),
        marks_(mark_heads(runtime, tiling, keys, starts_run)),
        splits_(runtime.allocate(marks_.counts->bytes())) {
    Scanner(runtime, add).scan({nullptr, marks_.counts->address(), marks_.tiles + 1, splits_->address(), false, false});
    std::uint32_t marks = 0;
    runtime.download(*splits_, 4 * word(marks_.tiles), &marks, sizeof marks);
    count_ = most(marks, 2) - 1;  // There is a run, even under a driver that only compiles.
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Window copy_heads() const {
    constexpr Skeleton skeleton("copy_heads", Skeleton::Loops::short_ones);
    const ir::Resource& key = keys_.kernel->program->resources[0];
    const Variant variant{runtime_, skeleton, &keys_, nullptr, traits_of(tiling_)};
    const Pipeline& shader = variant.pipeline(tiling_.threads, [&](glsl::Module& module) {
      write_element(module, key);
      write_source(module, keys_.kernel);
      write_teams(module, tiling_.subgroups);
      module.constant("ITEMS", tiling_.items);
      module.parameters({"results"}, {"first_tile"});
      module.include_all(glsl::embedded::scan, {"words", "counts"}, Type::none);
      write_group_scan(module, tiling_.subgroups);
      write_section(module, "copy_heads");
    });
    Window heads = allocate_window(runtime_, key.element_size, {1, {count_}});
    run(shader, &keys_, nullptr, marks_.tiles, heads.region, nullptr);
    return heads;
  }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Window fold(const Launch& source, const OperatorInfo& op) const {
    constexpr Skeleton folding("fold_runs", Skeleton::Loops::short_ones);
    constexpr Skeleton finishing("finish_runs");
    const SegmentTiles tiles(runtime_, op, tiling_);
    const Tails tails = tiles.allocate_tails(marks_.tiles);
    Window totals = allocate_window(runtime_, op.element_size(), {1, {count_}});
    run(tiles.shader(folding, &source, [](glsl::Module& module) { write_section(module, "fold_runs"); }), &source, &op,
        tails.count, totals.region, &tails);
    const auto write_finish = [](glsl::Module& module) {
      write_section(module, "open_runs");
      module.include(glsl::embedded::segments, "finish");
    };
    if (tails.count > 1) {
      run(tiles.shader(finishing, nullptr, write_finish), nullptr, &op, divide_up(tails.count, tiling_.threads),
          totals.region, &tails);
    }
    return totals;
  }

 private:
  STREAMDSL_DETAIL_COLD static void write_section(glsl::Module& module, const char* name) {
    module.parameters({"marks", "splits"}, {"tiles", "segments"});
    module.include(glsl::embedded::segments, "splits");
    module.include_all(glsl::embedded::runs, {"marks", name}, Type::none);
  }

  STREAMDSL_DETAIL_COLD void run(const Pipeline& shader, const Launch* source, const OperatorInfo* op,
                                 std::int64_t groups, const Region& results, const Tails* tails) const {
    const Access values = tails != nullptr ? writing(*tails->values) : Access{};
    const Access heads = tails != nullptr ? writing(*tails->heads) : Access{};
    in_dispatches(runtime_, groups, [&](std::int64_t first, std::int64_t count) {
      const Parameters passed = {{"marks", marks_.words->address()},
                                 {"splits", splits_->address()},
                                 {"tiles", marks_.tiles},
                                 {"segments", count_},
                                 {"elements", 0},
                                 {"results", results.address},
                                 {"statuses", values.begin},
                                 {"tail_heads", heads.begin},
                                 {"first_tile", first}};
      Binding{runtime_, source, whole_box(keys_.extents), 0, op}.dispatch(
          shader, count, passed, {reading(*marks_.words), reading(*splits_), writing(results), values, heads});
    });
  }

  Runtime& runtime_;
  glsl::Tiling tiling_;
  const Launch& keys_;
  Marks marks_;
  std::shared_ptr<Buffer> splits_;
  std::int64_t count_;
};

STREAMDSL_DETAIL_ENTRY void unique(Runtime& runtime, const Launch& keys, const OperatorInfo& starts_run,
                                   const OperatorInfo& add, Answer results) {
  const Runs runs(runtime, segment_tiling(runtime, keys, keys), keys, starts_run, add);
  static_cast<RunResults*>(results.to)->keys = runs.copy_heads();
}

STREAMDSL_DETAIL_ENTRY void reduce_by_key(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                          const Launch& keys, const OperatorInfo& starts_run, const OperatorInfo& add,
                                          Answer results) {
  const Runs runs(runtime, segment_tiling(runtime, keys, source), keys, starts_run, add);
  *static_cast<RunResults*>(results.to) = {runs.copy_heads(), runs.fold(source, op)};
}

}  // namespace streamdsl::detail::vulkan
