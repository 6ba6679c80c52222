// Scans each segment apart: the tiles' tails, their scan, and then the tiles.
#pragma once

#include <memory>

#include "streamdsl/algorithm/scan_segments/marks.hpp"

namespace streamdsl::detail::vulkan {

// Heads come every `period` elements. With a period of 0 they are bits, in the low end of each word of `marks`.
struct Heads {
  std::int64_t period = 0;
  const Buffer* marks = nullptr;
  std::int64_t marks_in_word = 1;
};

// For each tile, the fold from its last head on, and a word that says whether it has one.
struct Tails {
  std::int64_t count;
  std::shared_ptr<Buffer> values;
  std::shared_ptr<Buffer> heads;
};

inline Access reading_any(const Buffer* buffer) {
  return buffer != nullptr ? reading(*buffer) : Access{};
}

class SegmentTiles {
 public:
  STREAMDSL_DETAIL_COLD SegmentTiles(Runtime& runtime, const OperatorInfo& op, const glsl::Tiling& tiling)
      : runtime_(runtime), op_(op), element_(op.kernel->program->resources[0]), tiling_(tiling) {}

  [[nodiscard]] std::int64_t tile() const { return tiling_.tile(); }
  [[nodiscard]] std::int64_t threads() const { return tiling_.threads; }

  [[nodiscard]] STREAMDSL_DETAIL_COLD Tails allocate_tails(std::int64_t tiles) const {
    return {tiles, runtime_.allocate(word(tiles) * element_.element_size), runtime_.allocate(4 * word(tiles))};
  }

  // The shader that `write` completes, once it has the tile, the operator and a scan of tails across the group.
  template <class Write>
  STREAMDSL_DETAIL_COLD const Pipeline& shader(const Skeleton& skeleton, const Launch* source,
                                               const Write& write) const {
    return Variant{runtime_, skeleton, source, &op_, traits_of(tiling_)}.pipeline(
        tiling_.threads, [&](glsl::Module& module) {
          write_tile(module, tiling_, element_, source != nullptr ? source->kernel : nullptr, *op_.kernel);
          write_operator(module, *op_.kernel->program);
          write_initial_value(module, element_);
          module.parameters({"tail_heads"});
          write_element_totals(module, element_, tiling_.subgroups);
          module.include_all(glsl::embedded::segments, {"load_range", "tails"}, Type::none);
          if (tiling_.subgroups) {
            module.include(glsl::embedded::segments, "shifted_tails");
          }
          write_group_scan(module, tiling_.subgroups);
          write(module);
        });
  }

  // With no source, it scans the results in place, and has no initial value.
  STREAMDSL_DETAIL_COLD void scan(const Launch* source, const Box& box, const Heads& heads, std::uint64_t results,
                                  bool inclusive) const {
    const bool has_whole_rows = heads.period != 0 && heads.period <= tile();
    const std::int64_t step = has_whole_rows ? tile() / heads.period * heads.period : tile();
    const Job job{source, box, heads, results, inclusive, step, divide_up(box.units.product(), step)};
    if (has_whole_rows || job.tiles == 1) {
      run(scan_segments, job, nullptr);
      return;
    }
    const Tails tails = allocate_tails(job.tiles);
    run(segment_tails, job, &tails);
    scan(nullptr, whole_box({1, {tails.count}}), {0, tails.heads.get()}, tails.values->address(), true);
    run(scan_segments, job, &tails);
  }

 private:
  static constexpr Skeleton segment_tails{"segment_tails", Skeleton::Loops::short_ones};
  static constexpr Skeleton scan_segments{"scan_segments", Skeleton::Loops::short_ones};

  struct Job {
    const Launch* source;
    Box box;
    Heads heads;
    std::uint64_t results;
    bool inclusive;
    std::int64_t step;
    std::int64_t tiles;
  };

  STREAMDSL_DETAIL_COLD void run(const Skeleton& pass, const Job& job, const Tails* tails) const {
    const Pipeline& pipeline = shader(pass, job.source, [&](glsl::Module& module) {
      module.parameters({"marks"}, {"period", "marks_in_word", "last_word", "step", "carries", "inclusive"});
      module.flag("HAS_INIT", job.source != nullptr);
      module.include(glsl::embedded::segments, "find_heads");
      module.include(glsl::embedded::segments, pass.name);
    });
    const std::int64_t count = job.box.units.product();
    const Access marks = reading_any(job.heads.marks);
    Access values = reading_any(tails != nullptr ? tails->values.get() : nullptr);
    const Access heads = pass == segment_tails ? writing(*tails->heads) : Access{};
    Access results = writing(job.results, word(count) * element_.element_size);
    values.writes = pass == segment_tails;
    results.writes = pass == scan_segments;
    in_dispatches(runtime_, job.tiles, [&](std::int64_t first, std::int64_t groups) {
      const Parameters passed = {{"elements", job.results},
                                 {"results", job.results},
                                 {"statuses", values.begin},
                                 {"tail_heads", heads.begin},
                                 {"marks", marks.begin},
                                 {"marks_in_word", job.heads.marks_in_word},
                                 {"last_word", job.heads.period != 0 ? 0 : (count - 1) / job.heads.marks_in_word},
                                 {"period", job.heads.period},
                                 {"step", job.step},
                                 {"first_tile", first},
                                 {"carries", tails != nullptr},
                                 {"inclusive", job.inclusive}};
      Binding{runtime_, job.source, job.box, 0, &op_}.dispatch(
          pipeline, groups, passed,
          {marks, values, heads, results.writes || job.source == nullptr ? results : Access{}});
    });
  }

  Runtime& runtime_;
  const OperatorInfo& op_;
  const ir::Resource& element_;
  glsl::Tiling tiling_;
};

STREAMDSL_DETAIL_ENTRY void scan_by_key(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                        const Launch& keys, const OperatorInfo& starts_run, const Written& out,
                                        bool inclusive) {
  const glsl::Tiling tiling = segment_tiling(runtime, keys, source);
  const Marks marks = mark_heads(runtime, tiling, keys, starts_run);
  SegmentTiles(runtime, op, tiling)
      .scan(&source, whole_box(keys.extents), {0, marks.words.get(), tiling.items}, out.region.address, inclusive);
}

// No box cuts a row.
STREAMDSL_DETAIL_ENTRY void scan_rows(Runtime& runtime, const Launch& source, const OperatorInfo& op,
                                      const Written& out, std::int64_t length, bool inclusive) {
  const Boxes boxes(source.extents, Axes::filled(source.extents.rank, 1), max_extent);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Box box = boxes[number];
    SegmentTiles(runtime, op, segment_tiling(runtime, source, source))
        .scan(&source, box, {length}, out.region.address_of(box.corner), inclusive);
  }
}

}  // namespace streamdsl::detail::vulkan
