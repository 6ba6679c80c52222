// Folds each segment into one element, between offsets.
#pragma once

#include "streamdsl/algorithm/bounds/bounds.hpp"
#include "streamdsl/algorithm/reduce_segments/loops.hpp"
#include "streamdsl/algorithm/scan_segments/operands.hpp"
#include "streamdsl/algorithm/sort_segments/bounds.hpp"
#include "streamdsl/expr/sequence.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
// The bounds are int32, rise, and lie within the source. They are one more than the results, which are some.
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
    using Bound = detail::BoundOperator<Total, Operator>;
    const Bound bound(name, init, op);
    detail::BoundSource<X, Total> source(name, x, window.backend());
    detail::check_offset_count(name, window.region.size(), detail::shape_of(name, offsets)[0]);
    if (window.region.size() != 0) {
      source.check_overlaps(window.region, detail::InPlace::refused);
      const auto bounds = detail::segment_bounds(name, offsets, source.size(), window);
      detail::fold_onto<T>(name, window, [&](const detail::Window& totals) {
        const detail::DenseOutput<Total> dense(totals);
        detail::run_segmented_fold<Bound::needs_trial>(
            source.backend(),
            {name, detail::cpu::reduce_segments<Total, Bound::code>,
             STREAMDSL_DETAIL_GPU_METHOD(detail::vulkan::reduce_segments), source.launch(), bound.info(),
             dense.window(), detail::Written(window_of(bounds), detail::Use::reads)},
            name, detail::JoinsByBounds{}, bounds, source.size());
        dense.finish();
      });
    }
  }
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/reduce_segments/cpu.hpp"
#endif
