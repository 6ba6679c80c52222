// Keeps the least entries of each part of a row, with one group for each part.
#pragma once

#include "streamdsl/algorithm/common/gpu_dispatch.hpp"
#include "streamdsl/algorithm/scan/tiles.hpp"
#include "streamdsl/algorithm/top_k/parts.hpp"
#include "streamdsl/runtime/glsl/embedded/top_k.hpp"

namespace streamdsl::detail::vulkan {

STREAMDSL_DETAIL_COLD inline void write_shortlist(glsl::Module& module, const KernelInfo& source,
                                                  std::int64_t threads) {
  const ir::Resource& entry = source.program->resources[0];
  const bool subgroups = has_subgroups(module.target, threads);
  const bool light = source.profile.cost <= module.target.tuning.light_cost && !module.target.compiles_slowly;
  write_element(module, entry);
  write_source(module, &source);
  write_teams(module, subgroups);
  module.parameters({"shortlist"}, {"row_length", "part_length", "kept", "parts", "kept_in_row"});
  module.constant("AXIS", source.rank - 1);
  module.constant("DIGIT_BITS", threads < 256 ? 8 : 11);
  module.constant("BATCH", light ? module.target.tuning.shortlist_batch : 1);
  module.include(glsl::embedded::top_k, entry.field_count == 1 ? "two_words" : "three_words");
  module.include(glsl::embedded::top_k, "totals");
  write_group_scan(module, subgroups);
  module.include(glsl::embedded::top_k, "shortlist");
}

STREAMDSL_DETAIL_ENTRY void shortlist(Runtime& runtime, const Launch& source, const Written& out, RowParts parts) {
  constexpr Skeleton skeleton("shortlist");
  constexpr std::int64_t thread_bytes = 32;  // Leaves most of the shared memory to the counts.
  const glsl::Target& target = runtime.target();
  const std::int64_t wanted =
      parts.row_length <= target.tuning.shortlist_short_row ? 128 : target.tuning.shortlist_threads;
  const std::int64_t threads = glsl::fitting_threads(target, wanted, thread_bytes);
  const Pipeline& shader = Variant{runtime, skeleton, &source, nullptr, word(threads)}.pipeline(
      threads, [&](glsl::Module& module) { write_shortlist(module, *source.kernel, threads); });

  const int axis = source.extents.rank - 1;
  Axes part = Axes::filled(source.extents.rank, 1);
  part[axis] = parts.length;
  const Boxes boxes(source.extents, part, target.group_count);
  for (std::int64_t number = 0; number < boxes.size(); ++number) {
    const Binding binding{runtime, &source, boxes[number]};
    Axes corner = binding.box.corner;
    corner[axis] = binding.box.first_unit[axis] * parts.kept;
    const Parameters passed = {{"shortlist", out.region.address_of(corner)},
                               {"row_length", binding.box.extents[axis]},
                               {"part_length", parts.length},
                               {"kept", parts.kept},
                               {"parts", binding.box.units[axis]},
                               {"kept_in_row", parts.kept_in_row()}};
    binding.dispatch(shader, binding.box.units.product(), passed, {writing(out.region)});
  }
}

}  // namespace streamdsl::detail::vulkan
