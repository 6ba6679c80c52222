// Finds room for the elements that pass a filter, whose number only the filter tells.
#pragma once

#include "streamdsl/algorithm/filter/cpu.hpp"
#include "streamdsl/expr/call.hpp"

namespace streamdsl::detail {
namespace vulkan {
void filter(Runtime& runtime, const Launch& source, const OperatorInfo& predicate, const Written& out, Answer passed,
            const KernelInfo* copy);
}  // namespace vulkan

// Room for every element, so that one pass will do. If the device cannot spare that, there is room for none.
STREAMDSL_DETAIL_COLD inline Window room_for_all(Backend& backend, std::int64_t element_size, std::int64_t count) {
  try {
    return allocate_window(backend, element_size, {1, {least(count, max_extent)}});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) {
      throw;
    }
    return allocate_window(backend, element_size, {1, {0}});
  }
}

STREAMDSL_DETAIL_ENTRY Window filter_on(Backend& backend, const Launch& source, const OperatorInfo& predicate,
                                        const KernelInfo& copy) {
  const std::int64_t element_size = copy.program->resources[0].element_size;
  Window kept = room_for_all(backend, element_size, source.extents.product());
  std::int64_t count = 0;
  // Those that do not fit are counted, and dropped.
  const auto run = [&] {
    backend.run({"filter", cpu::filter, STREAMDSL_DETAIL_GPU_METHOD(vulkan::filter), source, predicate, kept,
                 Answer{&count}, &copy});
  };
  run();
  if (count > max_extent) {
    fail(ErrorCode::out_of_range, {"filter: 2^31 or more elements of the shape ", to_text(source.extents),
                                   " pass, and do not fit on one axis; filter it in parts"});
  }
  if (count > kept.region.size()) {
    kept = allocate_window(backend, element_size, {1, {count}});
    run();
  }
  kept.region.extents[0] = count;
  // As with a vector, some spare capacity is better than a copy.
  constexpr std::uint64_t most_capacity = 3;
  if (kept.buffer->bytes() <= most_capacity * kept.bytes()) {
    kept.buffer->shorten(kept.bytes());
    return kept;
  }
  Window exact = allocate_window(backend, element_size, kept.region.extents);
  CallOf<2> call("copy");
  call.add(exact);
  call.add(kept);
  call.run(copy, {1, {0}}, exact.region.extents);
  return exact;
}

}  // namespace streamdsl::detail
