// Folds segments in one pass over the source. A short pass over the tiles' tails then completes those that span tiles.
#pragma once

#include <memory>

#include "streamdsl/algorithm/scan_segments/gpu.hpp"
#include "streamdsl/runtime/glsl/embedded/reduce_segments.hpp"

namespace streamdsl::detail::vulkan {

class SegmentReducer {
 public:
  STREAMDSL_DETAIL_COLD SegmentReducer(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                       const Region& out, const Region& bounds)
      : runtime_(runtime), source_(source), op_(op), out_(out), bounds_(bounds) {}

  STREAMDSL_DETAIL_COLD void reduce() const {
    split();
    fold();
    if (tails_.count > 1) {
      finish();
    }
  }

 private:
  STREAMDSL_DETAIL_COLD static void write_section(glsl::Module& module, const char* name) {
    module.parameters({"bounds", "splits"}, {"segments", "tiles", "first_tile"});
    module.include(glsl::embedded::scan, "words");
    module.include(glsl::embedded::segments, "splits");
    module.include(glsl::embedded::reduce_segments, "bounds");
    module.include(glsl::embedded::reduce_segments, name);
  }

  STREAMDSL_DETAIL_COLD void split() const {
    constexpr Skeleton skeleton("split_segments");
    constexpr std::int64_t threads = 64;  // Small groups spread over the device.
    const Pipeline& shader =
        Variant{runtime_, skeleton, nullptr, nullptr, word(tiles_.tile())}.pipeline(threads, [&](glsl::Module& module) {
          module.constant("TILE", tiles_.tile());
          write_section(module, "split_tiles");
        });
    run(shader, nullptr, divide_up(tails_.count + 1, threads), {reading(bounds_), writing(*splits_)});
  }

  STREAMDSL_DETAIL_COLD void fold() const {
    constexpr Skeleton skeleton("reduce_segments", Skeleton::Loops::short_ones);
    run(tiles_.shader(skeleton, &source_, [](glsl::Module& module) { write_section(module, "fold"); }), &source_,
        tails_.count,
        {reading(bounds_), reading(*splits_), writing(out_), writing(*tails_.values), writing(*tails_.heads)});
  }

  STREAMDSL_DETAIL_COLD void finish() const {
    constexpr Skeleton skeleton("finish_segments");
    const auto write = [](glsl::Module& module) {
      write_section(module, "open_segments");
      module.include(glsl::embedded::segments, "finish");
    };
    run(tiles_.shader(skeleton, nullptr, write), nullptr, divide_up(tails_.count, tiles_.threads()),
        {reading(bounds_), reading(*splits_), reading(*tails_.values), reading(*tails_.heads), writing(out_)});
  }

  STREAMDSL_DETAIL_COLD void run(const Pipeline& shader, const Launch* source, std::int64_t groups,
                                 std::initializer_list<Access> touched) const {
    in_dispatches(runtime_, groups, [&](std::int64_t first, std::int64_t count) {
      const Parameters passed = {{"bounds", bounds_.address},
                                 {"segments", bounds_.size() - 1},
                                 {"splits", splits_->address()},
                                 {"tiles", tails_.count},
                                 {"elements", 0},
                                 {"results", out_.address},
                                 {"statuses", tails_.values->address()},
                                 {"tail_heads", tails_.heads->address()},

                                 {"first_tile", first}};
      Binding{runtime_, source, whole_box(source_.extents), 0, &op_}.dispatch(shader, count, passed, touched);
    });
  }

  Runtime& runtime_;
  const Launch& source_;
  const OperatorInfo& op_;
  const Region& out_;
  const Region& bounds_;
  SegmentTiles tiles_{runtime_, op_, segment_tiling(runtime_, source_, source_)};
  Tails tails_ = tiles_.allocate_tails(divide_up(source_.extents[0] + bounds_.size(), tiles_.tile()));
  std::shared_ptr<Buffer> splits_ = runtime_.allocate(4 * word(tails_.count + 1));
};

STREAMDSL_DETAIL_ENTRY void reduce_segments(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                            const Written& out, const Written& bounds) {
  SegmentReducer(runtime, source, op, out.region, bounds.region).reduce();
}

}  // namespace streamdsl::detail::vulkan
