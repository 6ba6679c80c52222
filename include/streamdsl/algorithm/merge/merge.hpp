// Merges two sorted inputs into a new stream.
#pragma once

#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/merge/comparator.hpp"
#include "streamdsl/algorithm/merge/loops.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// `runs` holds the two inputs, which meet at `middle`. It is dense, and not empty.
void merge(Runtime& runtime, const OperatorInfo& less, const Written& runs, std::int64_t middle, const Written& merged);
}  // namespace vulkan

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, Lazy A, Lazy B, class Less>
Window merge(const A& a, const B& b, const Less& less) {
  constexpr const char* name = "merge";
  using Bound = BoundComparator<T, Less>;
  const Bound bound(name, less);
  const auto left = to_node(a);
  const auto right = to_node(b);
  CallOf<NodeOf<A>::parameter_count + NodeOf<B>::parameter_count> call(name);
  Axes shapes[2];
  left.bind(call, shapes[0]);
  right.bind(call, shapes[1]);
  const Axes extents{1, {shapes[0][0] + shapes[1][0]}};
  if (extents[0] > max_extent) {
    fail(ErrorCode::out_of_range, {"merge: the shapes ", to_text(shapes[0]), " and ", to_text(shapes[1]),
                                   " make 2^31 elements or more; merge them in parts"});
  }
  Window merged = allocate_window(call.backend(), sizeof(T), extents);
  if (extents[0] != 0) {
    const Window runs = allocate_window(call.backend(), sizeof(T), extents);
    assign<T, 1>(name, {runs.buffer, runs.region.box({1, {0}}, shapes[0])}, left);
    assign<T, 1>(name, {runs.buffer, runs.region.box(shapes[0], shapes[1])}, right);
    call.backend().run({name, cpu::merge<T, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::merge), bound.info(),
                        Written(runs, Use::updates), shapes[0][0], merged});
  }
  return merged;
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// A new stream of the elements of `a` and `b`, which are sorted by `less`, in that order. Of equal elements, those of
/// `a` come first. Example: `sd::merge(a, b)` is {1, 2, 3, 3} for {1, 3} and {2, 3}.
template <Lazy A, Lazy B, class Less = std::less<>>
[[nodiscard]] Stream<ElementOf<A>> merge(const A& a, const B& b, const Less& less = {}) {
  static_assert(detail::OperandCheck<A>::passes && detail::OperandCheck<B>::passes);
  constexpr bool agree = std::same_as<ElementOf<A>, ElementOf<B>>;
  static_assert(agree, "streamdsl: sd::merge takes two inputs of one element type; convert one with sd::cast<T>");
  Stream<ElementOf<A>> merged;
  if constexpr (agree && detail::check_flat<A>() && detail::check_flat<B>()) {
    replaceable_window_of(merged) = detail::merge<ElementOf<A>>(a, b, less);
  }
  return merged;
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/merge/cpu.hpp"
#endif
