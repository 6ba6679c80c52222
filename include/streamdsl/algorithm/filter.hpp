// Keeps the elements that pass a test.
#pragma once

#include <cstdint>
#include <utility>

#include "streamdsl/algorithm/operator.hpp"
#include "streamdsl/algorithm/output.hpp"
#include "streamdsl/algorithm/source.hpp"
#include "streamdsl/cpu/filter.hpp"
#include "streamdsl/vulkan/backend.hpp"
#include "streamdsl/vulkan/filter.hpp"

namespace streamdsl {
namespace detail {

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

// The buffer may be longer than the window.
STREAMDSL_DETAIL_COLD inline Window filter_on(Backend& backend, const Launch& source, const OperatorInfo& predicate) {
  const auto run = [&](const Region& out) {
    if (backend.kind() == BackendKind::cpu) {
      const TraceSpan span(backend.trace, {"kernel", "filter", &source});
      return cpu::filter(source, predicate, out.address, out.size());
    }
    return vulkan::filter(static_cast<vulkan::Runtime&>(backend), source, predicate, out.address, out.size());
  };
  if (backend.kind() == BackendKind::cpu) {
    backend.wait(backend.flush());
  }
  const std::int64_t element_size = source.kernel->program->resources[0].element_size;
  Window kept = room_for_all(backend, element_size, source.extents.product());
  const std::int64_t count = source.extents.product() == 0 ? 0 : run(kept.region);
  if (count > max_extent) {
    fail(ErrorCode::out_of_range, {"filter: 2^31 or more elements of the shape ", to_text(source.extents),
                                   " pass, and do not fit on one axis; filter it in parts"});
  }
  if (count > kept.region.size()) {
    kept = allocate_window(backend, element_size, {1, {count}});
    run(kept.region);
  }
  kept.region.extents[0] = count;
  return kept;
}

inline namespace STREAMDSL_DETAIL_ISA {

template <Lazy X, class Predicate>
Window filter(const X& x, const Predicate& predicate) {
  using T = ElementOf<X>;
  refuse_while_recording("filter");
  const auto test = streamdsl::map(predicate, StreamLeaf<T, 1>{});
  static_assert(Scalar<ElementOf<decltype(test)>>, "streamdsl: the predicate must return one condition, such as x > 0");
  const auto root = to_node(cast<bool>(test));
  using Root = std::remove_const_t<decltype(root)>;
  static_assert(captures_only_values(ir::program_of<ExpressionTracer<bool, 1, Root>>, 1),
                "streamdsl: a predicate may capture values, but not streams");
  CallOf<1 + Root::parameter_count> call("filter");
  Axes shape;
  call.skip();
  root.bind(call, shape);

  BoundSource<X> source("filter", x);
  Window kept =
      filter_on(source.backend(), source.launch(), {&expression_kernel<bool, 1, Root>, nullptr, call.regions()});
  // The data decides whether the copy below runs, and must not decide when something compiles.
  if (source.backend().kind() == BackendKind::vulkan) {
    static_cast<vulkan::VulkanBackend&>(source.backend())
        .pipeline_for(expression_kernel<T, 1, StreamLeaf<T, 1>>, false);
  }
  // As with a vector, some spare capacity is better than a copy.
  constexpr std::uint64_t most_capacity = 3;
  if (kept.buffer->bytes() <= most_capacity * kept.bytes()) {
    kept.buffer->shorten(kept.bytes());
    return kept;
  }
  Window exact = allocate_window(source.backend(), sizeof(T), kept.region.extents);
  copy_window<T>(exact, kept);
  return exact;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// A new stream of the elements for which `predicate` is true, in row-major order. It waits, to learn the size.
template <detail::Lazy X, class Predicate>
[[nodiscard]] Stream<detail::ElementOf<X>> filter(const X& x, const Predicate& predicate) {
  Stream<detail::ElementOf<X>> kept;
  replaceable_window_of(kept) = detail::filter(x, predicate);
  return kept;
}

}  // namespace streamdsl
