// Finds room for the elements that pass a filter, whose number only the filter tells.
#pragma once

#include "streamdsl/algorithm/filter/cpu.hpp"
#include "streamdsl/expr/call.hpp"

namespace streamdsl::detail {
namespace vulkan {
void filter(Runtime& runtime, const Launch& source, const OperatorInfo& predicate, const Written& out,
            const Written& positions, Answer passed, const KernelInfo* copy);
}  // namespace vulkan

// Returns room for `count` results, and gives any `positions` room for one more.
STREAMDSL_DETAIL_COLD inline Window room_for_results(Backend& backend, std::int64_t element_size, std::int64_t count,
                                                     Window* positions) {
  Window results = allocate_window(backend, element_size, {1, {count}});
  if (positions != nullptr) {
    *positions = allocate_window(backend, sizeof(std::int32_t), {1, {count + 1}});
  }
  return results;
}

// Room for every element, so that one pass will do. If the device cannot spare that, there is room for none.
STREAMDSL_DETAIL_COLD inline Window room_for_all(Backend& backend, std::int64_t element_size, std::int64_t count,
                                                 Window* positions) {
  try {
    return room_for_results(backend, element_size, least(count, max_extent), positions);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) {
      throw;
    }
    return room_for_results(backend, element_size, 0, positions);
  }
}

STREAMDSL_DETAIL_ENTRY Window filter_on(Backend& backend, const Launch& source, const OperatorInfo& predicate,
                                        const KernelInfo& copy, Window* positions) {
  const std::int64_t element_size = copy.program->resources[0].element_size;
  Window kept = room_for_all(backend, element_size, source.extents.product(), positions);
  std::int64_t count = 0;
  // Those that do not fit are counted, and dropped.
  const auto run = [&] {
    backend.run({"filter", cpu::filter, STREAMDSL_DETAIL_GPU_METHOD(vulkan::filter), source, predicate, kept,
                 positions != nullptr ? *positions : Window{}, Answer{&count}, &copy});
  };
  run();
  if (count > max_extent) {
    fail(ErrorCode::out_of_range, {"filter: 2^31 or more elements of the shape ", to_text(source.extents),
                                   " pass, and do not fit on one axis; filter it in parts"});
  }
  if (count > kept.region.size()) {
    kept = room_for_results(backend, element_size, count, positions);
    run();
  }
  if (positions != nullptr) {
    positions->region.extents[0] = count + 1;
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
