// Cuts keys and values into the same tiles, and reads the keys into a bit each: whether it is the head of a run.
#pragma once

#include <memory>

#include "streamdsl/algorithm/scan/gpu.hpp"
#include "streamdsl/runtime/glsl/embedded/segments.hpp"

namespace streamdsl::detail::vulkan {

// For a shader that reaches all the tiles of its source.
inline Box whole_box(const Axes& extents) {
  return {Axes::filled(extents.rank, 0), extents, Axes::filled(extents.rank, 0), extents};
}

// Tiles that can hold the elements of either source.
STREAMDSL_DETAIL_COLD inline glsl::Tiling segment_tiling(const Runtime& runtime, const Launch& one,
                                                         const Launch& other) {
  constexpr std::int64_t head_bytes = 8;  // Of shared memory for each thread.
  const std::int64_t bytes =
      most(glsl::held_bytes(one.kernel->program->resources[0]), glsl::held_bytes(other.kernel->program->resources[0]));
  return {runtime.target(), bytes, runtime.target().tuning.segment_threads, head_bytes};
}

inline std::uint64_t traits_of(const glsl::Tiling& tiling) {
  return word(tiling.threads << 8 | tiling.items);
}

// A word for each thread of each tile, and each tile's count of heads. The counts have room for one more.
struct Marks {
  std::int64_t tiles;
  std::shared_ptr<Buffer> words;
  std::shared_ptr<Buffer> counts;
};

STREAMDSL_DETAIL_COLD inline Marks mark_heads(Runtime& runtime, const glsl::Tiling& tiling, const Launch& keys,
                                              const OperatorInfo& starts_run) {
  constexpr Skeleton skeleton("mark_heads", Skeleton::Loops::short_ones);
  const Variant variant{runtime, skeleton, &keys, &starts_run, traits_of(tiling)};
  const Pipeline& shader = variant.pipeline(tiling.threads, [&](glsl::Module& module) {
    write_tile(module, tiling, keys.kernel->program->resources[0], keys.kernel, *starts_run.kernel);
    const glsl::Text call = write_operation(module, *starts_run.kernel->program, "starts");
    module.write({"bool starts_run(Element left, Element right) {\n  bool starts0 = false;\n  ", call,
                  "\n  return starts0;\n}\n\n"});
    module.include(glsl::embedded::scan, "counts");
    write_group_scan(module, tiling.subgroups);
    module.include_all(glsl::embedded::segments, {"load_range", "mark_heads"}, Type::none);
  });
  const std::int64_t tiles = divide_up(keys.extents[0] + 1, tiling.tile());
  Marks marks{tiles, runtime.allocate(4 * word(tiles * tiling.threads)), runtime.allocate(4 * word(tiles + 1))};
  in_dispatches(runtime, tiles, [&](std::int64_t first, std::int64_t groups) {
    const Parameters passed = {
        {"results", marks.words->address()}, {"statuses", marks.counts->address()}, {"first_tile", first}};
    Binding{runtime, &keys, whole_box(keys.extents), 0, &starts_run}.dispatch(
        shader, groups, passed, {writing(*marks.words), writing(*marks.counts)});
  });
  return marks;
}

}  // namespace streamdsl::detail::vulkan
