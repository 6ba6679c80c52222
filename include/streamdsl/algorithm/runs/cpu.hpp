// Finds the runs with a filter that compares neighbours, and folds the segments between their heads.
#pragma once

#include "streamdsl/algorithm/filter/cpu.hpp"
#include "streamdsl/algorithm/reduce_segments/cpu.hpp"
#include "streamdsl/algorithm/runs/runs.hpp"

namespace streamdsl::detail::cpu {

// Any `bounds` get the heads' positions, and then the number of keys.
STREAMDSL_DETAIL_COLD inline Window copy_heads(Backend& backend, const Launch& keys, const OperatorInfo& starts_run,
                                               Window* bounds) {
  const Reader reader(keys);
  const Region no_room = Region::dense(0, reader.element_size(), {1, {0}});
  const std::int64_t runs = Filter(reader, starts_run, no_room, nullptr).filter();
  Window heads = allocate_window(backend, reader.element_size(), {1, {runs}});
  std::int32_t* positions = nullptr;
  if (bounds != nullptr) {
    *bounds = allocate_window(backend, sizeof(std::int32_t), {1, {runs + 1}});
    positions = host_pointer<std::int32_t>(bounds->region.address);
    positions[runs] = static_cast<std::int32_t>(reader.count());
  }
  Filter(reader, starts_run, heads.region, positions).filter();
  return heads;
}

STREAMDSL_DETAIL_ENTRY void unique(Backend& backend, const Launch& keys, const OperatorInfo& starts_run,
                                   const OperatorInfo& /*add*/, Answer results) {
  static_cast<RunResults*>(results.to)->keys = copy_heads(backend, keys, starts_run, nullptr);
}

STREAMDSL_DETAIL_ENTRY void reduce_by_key_with(FoldFew fold_few, Backend& backend, const Launch& source,
                                               const OperatorInfo& op, const Launch& keys,
                                               const OperatorInfo& starts_run, RunResults& results) {
  Window bounds;
  results.keys = copy_heads(backend, keys, starts_run, &bounds);
  results.totals = allocate_window(backend, op.element_size(), results.keys.region.extents);
  reduce_segments_with(fold_few, source, op, results.totals.region, bounds.region);
}

}  // namespace streamdsl::detail::cpu
