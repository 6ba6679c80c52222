// Scans along one axis: rows as segments, and any other axis as columns.
#pragma once

#include "streamdsl/algorithm/common/operator.hpp"
#include "streamdsl/algorithm/common/output.hpp"
#include "streamdsl/algorithm/scan_along/loops.hpp"
#include "streamdsl/algorithm/scan_segments/loops.hpp"
#include "streamdsl/algorithm/trial/trial.hpp"

namespace streamdsl::detail {
namespace vulkan {
void scan_rows(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out, std::int64_t length,
               bool inclusive);
void scan_columns(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Written& out, Columns columns);
}  // namespace vulkan

inline void check_same_shape(const char* name, const Axes& out, const Axes& in) {
  if (in != out) {
    refuse_shapes(name, out, in, "give both the same shape");
  }
}

inline namespace STREAMDSL_DETAIL_ISA {

// The output has the source's shape.
template <Storable T, Lazy X, class Bound>
void scan_along(const char* name, const Window& out, BoundSource<X, Widened<T>>& source, const Bound& bound,
                bool inclusive, int axis) {
  using Total = Widened<T>;
  constexpr int rank = rank_of<X>;
  if (source.size() == 0) {
    return;
  }
  source.check_overlaps(out.region, InPlace::allowed);
  const Launch& launch = source.launch();
  const OperatorInfo op = bound.info();
  FoldOnTrial fold{name, launch, op, launch.extents, launch.extents};
  fold.blocks[axis] = 1;
  fold_onto<T, rank>(name, out, [&](const Window& totals) {
    const DenseOutput<Total, rank> dense(totals);
    if (elements_after(launch.extents, axis) == 1) {
      run_fold<Bound::needs_trial>(
          source.backend(),
          {"scan_rows", cpu::scan_rows<Total, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::scan_rows), launch, op,
           dense.window(), launch.extents[axis], inclusive},
          fold);
    } else {
      run_fold<Bound::needs_trial>(
          source.backend(),
          {"scan_columns", cpu::scan_columns<Total, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::scan_columns),
           launch, op, dense.window(), Columns{axis, inclusive, &copy_kernel<Total, rank>}},
          fold);
    }
    dense.finish();
  });
}

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace streamdsl::detail

#if STREAMDSL_DETAIL_HAS_RUNTIME
#include "streamdsl/algorithm/scan_along/cpu.hpp"
#endif
