// Folds each segment into one element: between offsets, or for each run of equal keys.
#pragma once

#include <utility>

#include "streamdsl/algorithm/bounds/bounds.hpp"
#include "streamdsl/algorithm/filter/filter.hpp"
#include "streamdsl/algorithm/reduce_segments/loops.hpp"
#include "streamdsl/algorithm/scan_segments/operands.hpp"
#include "streamdsl/algorithm/sort_segments/bounds.hpp"
#include "streamdsl/expr/sequence.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
void reduce_segments(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out,
                     const Written& bounds);
}  // namespace vulkan

inline void check_offset_count(const char* name, std::int64_t segments, std::int64_t offsets) {
  if (segments != most(offsets, 1) - 1) {
    fail(ErrorCode::shape_mismatch, {name, ": the output has ", segments, " elements, but there are ", offsets,
                                     " offsets; give one offset for each segment's start, and one for the end"});
  }
}

struct LiesInsideSegment {
  constexpr auto operator()(const auto& below, const auto& up_to, const auto& bound_count) const {
    return below == up_to && below != 0 && below != bound_count;
  }
};

struct JoinsByBounds {
  auto operator()(const auto& bounds, std::integral auto count) const {
    const auto positions = streamdsl::iota(count);
    return streamdsl::map(LiesInsideSegment{}, streamdsl::lower_bound(bounds, positions),
                          streamdsl::upper_bound(bounds, positions), static_cast<std::int32_t>(bounds.size()));
  }
};

// A trial's verdict arrives with the results.
inline void await_verdict(Window totals) {
  std::byte first[max_element_size];
  totals.region.extents[0] = 1;
  totals.download(first);
}

inline namespace STREAMDSL_DETAIL_ISA {

// The bounds are int32, rise, and lie within the source. They are one more than the dense totals, which are some. With
// no initial value, no segment is empty.
template <Storable T, class Operator>
void fold_segments(const char* name, const Window& totals, const Launch& source, const Window& bounds,
                   const BoundOperator<T, Operator>& op) {
  using Bound = BoundOperator<T, Operator>;
  run_segmented_fold<Bound::needs_trial>(
      *totals.backend(),
      {"reduce_segments", cpu::reduce_segments<T, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::reduce_segments),
       source, op.info(), totals, Written(bounds, Use::reads)},
      name, JoinsByBounds{}, View<const std::int32_t>(bounds), source.extents[0]);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Sets element i of `out` to the fold of `init` and the elements of `x` from `offsets[i]` up to `offsets[i + 1]`.
/// Example: with the offsets {0, 2, 2, 3}, a sum turns {3, 1, 2} into {4, 0, 2}.
template <class Output, Lazy X, Lazy Offsets, class Init = ElementOf<Output>, class Operator>
void reduce_segments(Output&& out, const X& x, const Offsets& offsets, const Init& init, const Operator& op) {
  detail::require_lasting<Output>();
  if constexpr (detail::check_flat_output<Output>() && detail::check_flat<X>() && detail::check_offsets<Offsets>()) {
    constexpr const char* name = "reduce_segments";
    using T = ElementOf<Output>;
    using Total = detail::Widened<T>;
    const detail::Window& window = window_of(out);
    const detail::BoundOperator<Total, Operator> bound(name, init, op);
    detail::BoundSource<X, Total> source(name, x, window.backend());
    detail::check_offset_count(name, window.region.size(), detail::shape_of(name, offsets)[0]);
    if (window.region.size() != 0) {
      source.check_overlaps(window.region, detail::InPlace::refused);
      const auto bounds = detail::segment_bounds(name, offsets, source.size(), window);
      detail::fold_onto<T>(name, window, [&](const detail::Window& totals) {
        const detail::DenseOutput<Total> dense(totals);
        detail::fold_segments(name, dense.window(), source.launch(), window_of(bounds), bound);
        dense.finish();
      });
    }
  }
}

/// A pair of new streams: the first key of each run of equal ones, and the fold of that run's elements of `x`, which
/// may be one host value. It waits, to learn their size. Example: `auto [letters, lengths] = sd::reduce_by_key(text, 1,
/// std::plus<>{})` is a run-length encoding.
template <Lazy Keys, class X, class Operator>
[[nodiscard]] auto reduce_by_key(const Keys& keys, const X& x, const Operator& op) {
  constexpr const char* name = "reduce_by_key";
  using Key = ElementOf<Keys>;
  using T = detail::FoldType<ElementOf<X>, ElementOf<X>, Operator>;
  std::pair<Stream<Key>, Stream<T>> results;
  if constexpr (detail::check_keyed<Keys, X>()) {
    detail::refuse_while_recording(name);
    const detail::BoundOperator<T, Operator> bound(name, detail::NoInit{}, op);
    const auto values = detail::for_each_key<T>(name, keys, x);
    detail::Backend& device = detail::check_keyed_operands(name, keys, values);
    detail::Window bounds;
    results.first = detail::filter<Key>(name, keys, detail::RunStarts<Key>(name).info(), &device, &bounds);
    detail::BoundSource<decltype(values), T> source(name, values, &device);
    const detail::Window totals = allocate_window(device, sizeof(T), window_of(results.first).region.extents);
    if (source.size() != 0) {
      detail::fold_segments(name, totals, source.launch(), bounds, bound);
      if (bound.needs_trial) {
        detail::await_verdict(totals);
      }
    }
    replaceable_window_of(results.second) = totals;
  }
  return results;
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/reduce_segments/cpu.hpp"
#endif
