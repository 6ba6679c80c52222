// Folds an expression into a smaller stream, without leaving the device.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/reduce_into/loops.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"

namespace streamdsl {
namespace detail {
namespace cpu {
void reduce_to_one_with(FoldLine fold_line, const Launch& source, const OperatorInfo& op, const Written& out);

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, class Operator>
void reduce_to_one(Backend& /*backend*/, const Launch& source, const OperatorInfo& op, const Written& out) {
  reduce_to_one_with(line_folder<T, Operator>(), source, op, out);
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace cpu

namespace vulkan {
void reduce_to_one(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out);
void reduce_blocks(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out,
                   const KernelInfo* copy);
}  // namespace vulkan

void check_blocks(const Axes& out, const Axes& in);

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable Total, class Operator>
void fold_to_one(const char* name, Backend& backend, const Launch& source, const OperatorInfo& op,
                 const Window& total) {
  run_fold<BoundOperator<Total, Operator>::needs_trial>(
      backend,
      {"reduce", cpu::reduce_to_one<Total, Operator>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::reduce_to_one), source, op,
       total},
      {name, source, op, source.extents});
}

// The totals lie side by side, and have the source's rank.
template <Storable Total, int N, class Operator>
void fold_blocks(const char* name, Backend& backend, const Launch& source, const OperatorInfo& op,
                 const Window& totals) {
  using Bound = BoundOperator<Total, Operator>;
  if (totals.region.size() == 1) {
    fold_to_one<Total, Operator>(name, backend, source, op, totals);
    return;
  }
  run_fold<Bound::needs_trial>(
      backend,
      {"fold_axis", cpu::reduce_blocks<Total, Operator>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::reduce_blocks), source, op,
       totals, &copy_kernel<Total, N>},
      {name, source, op, source.extents, totals.region.extents});
}

template <Storable T, int N, Lazy X, class Init, class Operator>
void reduce_into(const Window& out, const X& x, const Init& init, const Operator& op) {
  constexpr const char* name = "reduce_into";
  using Total = Widened<T>;
  using Bound = BoundOperator<Total, Operator>;
  const Bound bound(name, init, op);
  BoundSource<X, Total> source(name, x, out.backend());
  const Launch& launch = source.launch();
  const OperatorInfo info = bound.info();
  check_blocks(out.region.extents, launch.extents);
  source.check_overlaps(out.region, InPlace::allowed);
  if (source.size() == 0) {
    if constexpr (InitialValue<Init>) {
      assign_to<T, N>(name, out, *static_cast<const Total*>(info.init));
    } else if (out.region.size() != 0) {
      refuse_no_elements(name);
    }
    return;
  }
  fold_onto<T, N>(name, out, [&](const Window& totals) {
    if constexpr (rank_of<X> == N) {
      const DenseOutput<Total, N> dense(totals);
      fold_blocks<Total, N, Operator>(name, source.backend(), launch, info, dense.window());
      dense.finish();
    } else {
      fold_to_one<Total, Operator>(name, source.backend(), launch, info, totals);
    }
  });
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// Sets each element of `out` to the fold of `init` and one block of `x`, in row-major order and in the type of `out`.
/// The ranks are equal, and the extents of `out` divide those of `x`; or else `out` has one element, for the total.
/// Example: `sd::reduce_into(out, x, 0, std::plus<>{})` turns {1, 2, 3, 4} into {3, 7} if `out` has two elements.
template <class Output, Lazy X, class Init = ElementOf<Output>, class Operator>
void reduce_into(Output&& out, const X& x, const Init& init, const Operator& op) {
  detail::require_lasting<Output>();
  if constexpr (detail::check_output<Output>()) {
    detail::reduce_into<ElementOf<Output>, detail::rank_of<Output>>(window_of(out), x, init, op);
  }
}

/// Likewise with no initial value. Throws if the blocks are empty.
template <class Output, Lazy X, class Operator>
void reduce_into(Output&& out, const X& x, const Operator& op) {
  streamdsl::reduce_into(std::forward<Output>(out), x, detail::NoInit{}, op);
}

}  // namespace streamdsl

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/reduce_into/cpu.hpp"

STREAMDSL_DETAIL_ENTRY void streamdsl::detail::check_blocks(const Axes& out, const Axes& in) {
  bool divides = out.rank == in.rank;
  for (int axis = 0; divides && axis < out.rank; ++axis) {
    divides = (out[axis] == 0 ? in[axis] : in[axis] % out[axis]) == 0;
  }
  if (!divides && out.product() != 1) {
    refuse_shapes("reduce_into", out, in,
                  "give the output the same rank and extents that divide the input's, or a single element");
  }
}
#endif
