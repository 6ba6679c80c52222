// Running folds.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/scan/loops.hpp"
#include "streamdsl/algorithm/scan_along/scan_along.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
void scan(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out, bool inclusive,
          bool in_place);
}  // namespace vulkan

inline void check_same_length(const char* name, const Axes& out, const Axes& in) {
  if (in != out) {
    refuse_shapes(name, out, in, "give both the same length");
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// The source has elements. The initial value is folded in once, in front. `in_place` says that the source reads `out`.
template <Storable T, const ir::Program* Code, bool NeedsTrial>
void run_scan(const char* name, const Window& out, const Launch& source, const OperatorInfo& op, bool inclusive,
              bool in_place) {
  // The last element of an exclusive scan takes no part, and so may be anything.
  const Axes folded{1, {most(1, source.extents[0] - (inclusive ? 0 : 1))}};
  fold_onto<T>(name, out, [&](const Window& totals) {
    const DenseOutput<Widened<T>> dense(totals);
    run_fold<NeedsTrial>(*out.backend(),
                         {"scan", cpu::scan<Widened<T>, Code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::scan), source, op,
                          dense.window(), inclusive, in_place && dense.window().buffer == out.buffer},
                         {name, source, op, folded});
    dense.finish();
  });
}

template <Storable T, Lazy X, class Init, class Operator>
void scan(const char* name, const Window& out, const X& x, const Init& init, const Operator& op, bool inclusive) {
  using Bound = BoundOperator<Widened<T>, Operator>;
  check_flat<X>();
  const Bound bound(name, init, op);
  BoundSource<X, Widened<T>> source(name, x, out.backend());
  check_same_length(name, out.region.extents, source.launch().extents);
  if (source.size() != 0) {
    const bool in_place = source.check_overlaps(out.region, InPlace::allowed);
    run_scan<T, Bound::code, Bound::needs_trial>(name, out, source.launch(), bound.info(), inclusive, in_place);
  }
}

// How a scan writes an Output. A layer with streams of its own may specialise it.
template <class Output>
struct ScanInto {
  static void run(const char* name, Output& out, const auto& x, const auto& init, const auto& op, bool inclusive) {
    if constexpr (check_flat_output<Output>()) {
      scan<ElementOf<Output>>(name, window_of(out), x, init, op, inclusive);
    }
  }

  template <Lazy X>
  static void run_along(const char* name, Output& out, const X& x, const auto& init, const auto& op, bool inclusive,
                        int axis) {
    if constexpr (check_output<Output>()) {
      using T = ElementOf<Output>;
      const BoundOperator<Widened<T>, std::remove_cvref_t<decltype(op)>> bound(name, init, op);
      BoundSource<X, Widened<T>> source(name, x, window_of(out).backend());
      check_same_shape(name, window_of(out).region.extents, source.launch().extents);
      scan_along<T>(name, window_of(out), source, bound, inclusive, axis);
    }
  }
};

// The scans are objects, since std::plus would otherwise lead an unqualified call to those of <numeric>.
template <bool Inclusive>
struct Scan {
  template <class Output, Lazy X, class Init = ElementOf<Output>, class Operator>
  void operator()(Output&& out, const X& x, const Init& init, const Operator& op) const {
    require_lasting<Output>();
    constexpr bool lacks_axis = rank_of<X> != 1 && rank_of<Output> != 1;
    static_assert(!lacks_axis, "streamdsl: to scan along an axis, name it after the operator; or use flat()");
    if constexpr (!lacks_axis) {
      ScanInto<Output>::run(name, out, x, init, op, Inclusive);
    }
  }

  template <class Output, Lazy X, class Init = ElementOf<Output>, class Operator>
  void operator()(Output&& out, const X& x, const Init& init, const Operator& op, std::integral auto axis) const {
    require_lasting<Output>();
    static_assert(rank_of<Output> == rank_of<X>, "streamdsl: a scan's output has the rank of its input; use reshaped");
    [[maybe_unused]] const int along = to_axis(name, to_coordinate(axis), rank_of<X>);
    if constexpr (rank_of<X> == 1 && rank_of<Output> == 1) {
      ScanInto<Output>::run(name, out, x, init, op, Inclusive);
    } else if constexpr (rank_of<Output> == rank_of<X>) {
      ScanInto<Output>::run_along(name, out, x, init, op, Inclusive, along);
    }
  }

 private:
  static constexpr const char* name = Inclusive ? "inclusive_scan" : "exclusive_scan";
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// `inclusive_scan(out, x, init, op)` sets element i of `out` to the fold of `init` and elements 0 to i. `op`
/// must be associative, and need not commute. `out` may be a stream that `x` reads. At any rank, a fifth argument
/// names the axis to scan along.
/// Example: `sd::inclusive_scan(out, x, 0, std::plus<>{})` turns {3, 1, 2} into {3, 4, 6}.
constexpr detail::Scan<true> inclusive_scan;

/// Likewise, but element i itself is left out, so `out` starts with `init`: {3, 1, 2} gives {0, 3, 4}.
constexpr detail::Scan<false> exclusive_scan;

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/scan/cpu.hpp"
#endif
