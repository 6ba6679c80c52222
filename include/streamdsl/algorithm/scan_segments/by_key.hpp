// Running folds that start again at each run of equal keys.
#pragma once

#include "streamdsl/algorithm/scan/scan.hpp"
#include "streamdsl/algorithm/scan_segments/loops.hpp"
#include "streamdsl/algorithm/scan_segments/operands.hpp"

namespace streamdsl {
namespace detail {
namespace vulkan {
void scan_by_key(Runtime& runtime, const Launch& source, const OperatorInfo& op, const Launch& keys,
                 const OperatorInfo& starts_run, const Written& out, bool inclusive);
}  // namespace vulkan

inline namespace STREAMDSL_DETAIL_ISA {

template <Storable T, Lazy Keys, Lazy X, class Init, class Operator>
void scan_by_key(const char* name, const Window& out, const Keys& k, const X& x, const Init& init, const Operator& op,
                 bool inclusive) {
  using Bound = BoundOperator<Widened<T>, Operator>;
  const Bound bound(name, init, op);
  const RunStarts<ElementOf<Keys>> starts_run(name);
  BoundSource<Keys> keys(name, k, out.backend());
  BoundSource<X, Widened<T>> source(name, x, out.backend());
  check_one_for_each_key(name, keys.launch().extents, source.launch().extents);
  check_same_length(name, out.region.extents, source.launch().extents);
  if (source.size() == 0) {
    return;
  }
  keys.check_overlaps(out.region, InPlace::refused);
  source.check_overlaps(out.region, InPlace::allowed);
  fold_onto<T>(name, out, [&](const Window& totals) {
    const DenseOutput<Widened<T>> dense(totals);
    run_segmented_fold<Bound::needs_trial>(
        source.backend(),
        {"scan_by_key", cpu::scan_by_key<Widened<T>, Bound::code>, STREAMDSL_DETAIL_GPU_METHOD(vulkan::scan_by_key),
         source.launch(), bound.info(), keys.launch(), starts_run.info(), dense.window(), inclusive},
        name, JoinsByKey{}, k);
    dense.finish();
  });
}

template <bool Inclusive>
struct ScanByKey {
  template <class Output, Lazy Keys, class X, class Init = ElementOf<Output>, class Operator>
  void operator()(Output&& out, const Keys& keys, const X& x, const Init& init, const Operator& op) const {
    constexpr const char* name = Inclusive ? "inclusive_scan_by_key" : "exclusive_scan_by_key";
    require_lasting<Output>();
    if constexpr (check_flat_output<Output>() && check_keyed<Keys, X>()) {
      using T = ElementOf<Output>;
      scan_by_key<T>(name, window_of(out), keys, for_each_key<Widened<T>>(name, keys, x), init, op, Inclusive);
    }
  }
};

}  // namespace STREAMDSL_DETAIL_ISA
}  // namespace detail

/// `inclusive_scan_by_key(out, keys, x, init, op)` scans each run of equal keys apart, from `init`. `x` may be one host
/// value. Example: with the keys {7, 7, 4, 7}, a sum turns {3, 1, 2, 5} into {3, 4, 2, 5}.
constexpr detail::ScanByKey<true> inclusive_scan_by_key;

/// Likewise, but each run starts with `init`: those give {0, 3, 0, 0}.
constexpr detail::ScanByKey<false> exclusive_scan_by_key;

}  // namespace streamdsl
